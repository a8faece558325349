package dev.sluice.internal.function.string;

import static dev.sluice.internal.function.string.TextRow.building;
import static dev.sluice.internal.function.string.TextRow.measuring;
import static dev.sluice.type.Type.BOOLEAN;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;

import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** LIKE and regular expressions. */
public final class PatternFunctions {
    private PatternFunctions() {}

    public static Family family() {
        Definition like = ofTexts(2, BOOLEAN, LikePattern.kernel(character -> character));
        Definition ofLowerCase = ofTexts(2, BOOLEAN, LikePattern.kernel(Character::toLowerCase));
        Definition lower = Definition.of(List.of(VARCHAR), VARCHAR, Letters.LOWER);
        Definition ilike = (name, arguments) -> {
            List<Term> folded =
                    new ArrayList<>(ofLowerCase.bind(name, arguments).arguments());
            folded.set(0, lower.bind("lower", folded.subList(0, 1)));
            return ofLowerCase.bind(name, folded);
        };
        Type texts = Type.list(VARCHAR);
        String patternAndFlags = "(text VARCHAR, pattern VARCHAR[, flags VARCHAR])";
        return new Family("Patterns")
                .add(
                        "like(text VARCHAR, pattern VARCHAR[, escape VARCHAR])",
                        "BOOLEAN",
                        "Whether the whole text matches. `%` is any characters and `_` is one. The escape is a backslash by default, and may be empty.",
                        like)
                .add(
                        "ilike(text VARCHAR, pattern VARCHAR[, escape VARCHAR])",
                        "BOOLEAN",
                        "As `like`, with both sides in lower case.",
                        ilike)
                .add(
                        "regexp_like" + patternAndFlags,
                        "BOOLEAN",
                        "Whether a regular expression matches anywhere.",
                        ofTexts(2, BOOLEAN, Regex::like))
                .add(
                        "regexp_count(text, pattern)",
                        List.of(VARCHAR, VARCHAR),
                        INTEGER,
                        "The number of matches.",
                        measuring(Regex::count))
                .add(
                        "regexp_substr(text, pattern)",
                        List.of(VARCHAR, VARCHAR),
                        VARCHAR,
                        "The first match; null if there is none.",
                        building(Regex::substring))
                .add(
                        "regexp_match" + patternAndFlags,
                        texts.toString(),
                        "The groups of the first match, or the whole of it if there are no groups; null if there is none.",
                        ofTexts(2, texts, building(Regex::match)))
                .add(
                        "regexp_replace(text VARCHAR, pattern VARCHAR, replacement VARCHAR[, flags VARCHAR])",
                        "VARCHAR",
                        "Replaces the first match, or all with the flag `g`. `\\1` to `\\9` are groups and `\\&` is the match.",
                        ofTexts(3, VARCHAR, building(Regex::replace)))
                .add(
                        "regexp_split_to_array" + patternAndFlags,
                        texts.toString(),
                        "The fields between matches.",
                        ofTexts(2, texts, building(Regex::split)));
    }

    /** A function of some texts, and perhaps one more. */
    private static Definition ofTexts(int required, Type result, Kernel kernel) {
        return (name, arguments) -> {
            int count = arguments.size() > required ? required + 1 : required;
            return Definition.of(Collections.nCopies(count, VARCHAR), result, kernel)
                    .bind(name, arguments);
        };
    }
}
