package dev.sluice.sql.internal.calcite;

import static org.apache.calcite.sql.parser.babel.SqlBabelParserImplConstants.*;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells keywords from names. Calcite's grammar knows some 700 words, and most of them make good column names. */
final class Keywords {
    private static final Set<String> RESERVED = words("""
            all and any array as asc asymmetric between both by case cast collate cross desc distinct else end except false
            fetch for from full group having ilike in inner intersect into is join lateral leading left like limit natural not
            null offset on or order outer overlaps placing qualify right select similar some symmetric table tablesample then
            trailing true union using when where window with""");
    private static final Set<String> BEFORE_PARENTHESIS =
            words("array_agg cube exists overlay rollup row string_agg try_cast unnest values");
    private static final Set<String> OF_FRAMES =
            words("current exclude following groups no others preceding range row rows ties unbounded");

    /** Functions with words among their arguments, and the words that show them to be used so. */
    private static final Map<String, Set<String>> SPECIAL_FUNCTIONS = Map.of(
            "substring", words("from for"), "position", words("in"), "trim", words("from both leading trailing"));

    private static final List<List<String>> PHRASES = Stream.of(
                    "nulls first",
                    "nulls last",
                    "partition by",
                    "grouping sets",
                    "within group",
                    "is unknown",
                    "is not unknown",
                    "ignore nulls",
                    "respect nulls",
                    "fetch first",
                    "fetch next",
                    "row only",
                    "rows only",
                    "with ordinality",
                    "with recursive",
                    "similar to")
            .map(phrase -> List.of(phrase.split(" ", -1)))
            .toList();

    private Keywords() {}

    static boolean startsQuery(int kind) {
        return kind == SELECT || kind == WITH || kind == VALUES || kind == TABLE || kind == LPAREN;
    }

    /** Whether the word at an index is ISNULL or NOTNULL, which after an item would otherwise pass for its alias. */
    static boolean isNullTest(Tokens tokens, int at) {
        return (tokens.word(at).equals("isnull") || tokens.word(at).equals("notnull"))
                && tokens.kind(at - 1) != AS
                && tokens.kind(at - 1) != DOT
                && tokens.kind(at + 1) != LPAREN;
    }

    /** The name of a construct that starts at an index and that Calcite's grammar lacks, or null. */
    static @Nullable String missingConstruct(Tokens tokens, int at, boolean inWindow) {
        if (tokens.kind(at - 1) == AS || tokens.kind(at - 1) == DOT) {
            return null;
        }
        int after = tokens.kind(at + 1);
        return switch (tokens.word(at)) {
            case "distinct" -> after == ON ? "DISTINCT ON" : null;
            case "for" -> after == UPDATE ? "FOR UPDATE" : null;
            case "with" -> after == TIES && tokens.word(at - 1).startsWith("row") ? "FETCH WITH TIES" : null;
            case "groups" -> inWindow && isKeyword(tokens, at, true) ? "a frame of GROUPS" : null;
            case "like", "ilike" -> after == ANY || after == ALL || after == SOME ? "LIKE with ANY or ALL" : null;
            case "unnest" -> after == LPAREN && tokens.kind(at - 1) == SELECT ? "UNNEST outside FROM" : null;
            case "tablesample" -> "TABLESAMPLE";
            case "collate" -> "COLLATE";
            case "into" -> "SELECT INTO";
            default -> null;
        };
    }

    /** Whether the word at an index is a keyword there; {@code inWindow} is for the parentheses that define a window. */
    static boolean isKeyword(Tokens tokens, int at, boolean inWindow) {
        String word = tokens.word(at);
        int before = tokens.kind(at - 1);
        int after = tokens.kind(at + 1);
        if (before == DOT || before == AS) {
            return false;
        }
        if (RESERVED.contains(word)) {
            return after != LPAREN || !(word.equals("left") || word.equals("right"));
        }
        if (after == LPAREN && SPECIAL_FUNCTIONS.containsKey(word)) {
            return encloses(tokens, at + 1, SPECIAL_FUNCTIONS.get(word));
        }
        if ((after == LPAREN && BEFORE_PARENTHESIS.contains(word)) || isInPhrase(tokens, at)) {
            return true;
        }
        if (inWindow && OF_FRAMES.contains(word)) {
            return before != BY && before != COMMA;
        }
        return switch (word) {
            case "filter" -> before == RPAREN && after == LPAREN;
            case "over" -> before == RPAREN || before == NULLS;
            case "escape" -> after == QUOTED_STRING || after == C_STYLE_ESCAPED_STRING_LITERAL;
            case "row", "rows" -> tokens.kind(at - 2) == OFFSET;
            default -> false;
        };
    }

    private static boolean isInPhrase(Tokens tokens, int at) {
        for (List<String> phrase : PHRASES) {
            int place = phrase.indexOf(tokens.word(at));
            if (place >= 0 && tokens.spell(at - place, phrase)) {
                return true;
            }
        }
        return false;
    }

    /** Whether one of the words stands directly inside the parentheses that open at an index. */
    private static boolean encloses(Tokens tokens, int open, Set<String> words) {
        int depth = 1;
        for (int i = open + 1; depth > 0 && i < tokens.size(); i++) {
            if (depth == 1 && words.contains(tokens.word(i))) {
                return true;
            }
            depth += tokens.kind(i) == LPAREN ? 1 : tokens.kind(i) == RPAREN ? -1 : 0;
        }
        return false;
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s", -1));
    }
}
