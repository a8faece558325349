package dev.sluice.internal.function.string;

import static dev.sluice.internal.function.string.TextRow.building;
import static dev.sluice.internal.function.string.TextRow.measuring;
import static dev.sluice.internal.function.string.TextRow.slicing;
import static dev.sluice.internal.function.string.TextRow.testing;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.BOOLEAN;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.internal.function.kernel.Kernels;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** The everyday functions of text, with PostgreSQL's names and meaning. Lengths and positions count code points. */
public final class StringFunctions {
    private static final List<Type> TEXT = List.of(VARCHAR);
    private static final List<Type> TWO_TEXTS = List.of(VARCHAR, VARCHAR);
    private static final List<Type> THREE_TEXTS = List.of(VARCHAR, VARCHAR, VARCHAR);
    private static final List<Type> TEXT_AND_NUMBER = List.of(VARCHAR, BIGINT);

    private StringFunctions() {}

    /** {@code toText} casts a term of any type to VARCHAR. */
    public static Family family(UnaryOperator<Term> toText) {
        Family family = new Family("Strings");
        addMeasures(family);
        addSearches(family);
        addSlices(family);
        addJoins(family, toText);
        addEdits(family);
        return family;
    }

    private static void addMeasures(Family family) {
        family.add("length(text)", TEXT, INTEGER, "The number of characters.", StringFunctions::length)
                .alias("char_length", "length")
                .alias("character_length", "length")
                .add("octet_length(text)", TEXT, INTEGER, "The number of bytes.", measuring(row -> row.length(0)))
                .add(
                        "ascii(text)",
                        TEXT,
                        INTEGER,
                        "The first code point; 0 if there is none.",
                        measuring(StringFunctions::firstCodePoint))
                .add(
                        "chr(code)",
                        List.of(BIGINT),
                        VARCHAR,
                        "The character with a code point, which is not 0.",
                        building(Edits::chr));
    }

    private static void addSearches(Family family) {
        Kernel position = measuring(StringFunctions::position);
        Definition strpos = Definition.of(TWO_TEXTS, INTEGER, position);
        family.add(
                        "strpos(text, part)",
                        TWO_TEXTS,
                        INTEGER,
                        "Where `part` first occurs, from 1; 0 if it does not.",
                        position)
                .add(
                        "position(part VARCHAR, text VARCHAR)",
                        "INTEGER",
                        "`strpos`, in the order of `POSITION(part IN text)`.",
                        (name, arguments) -> {
                            Definition.requireCount(name, arguments, 2);
                            return strpos.bind(name, List.of(arguments.get(1), arguments.get(0)));
                        })
                .add(
                        "contains(text, part)",
                        TWO_TEXTS,
                        BOOLEAN,
                        "Whether `part` occurs.",
                        testing(row -> find(row) != Needle.NOT_FOUND))
                .add(
                        "starts_with(text, prefix)",
                        TWO_TEXTS,
                        BOOLEAN,
                        "Whether the text starts with `prefix`.",
                        testing(row -> hasAt(row, row.start(0))))
                .add(
                        "ends_with(text, suffix)",
                        TWO_TEXTS,
                        BOOLEAN,
                        "Whether the text ends with `suffix`.",
                        testing(row -> hasAt(row, row.end(0) - row.length(1))));
    }

    private static void addSlices(Family family) {
        family.add(
                        "substring(text, start)",
                        TEXT_AND_NUMBER,
                        VARCHAR,
                        "The characters from `start` on, where the first is 1.",
                        slicing(Slices::substring))
                .add(
                        "substring(text, start, length)",
                        List.of(VARCHAR, BIGINT, BIGINT),
                        VARCHAR,
                        "The characters at the `length` positions from `start`. A negative length is an error.",
                        slicing(Slices::substring))
                .alias("substr", "substring")
                .add(
                        "left(text, n)",
                        TEXT_AND_NUMBER,
                        VARCHAR,
                        "The first `n` characters, or all but the last `-n`.",
                        slicing(Slices::left))
                .add(
                        "right(text, n)",
                        TEXT_AND_NUMBER,
                        VARCHAR,
                        "The last `n` characters, or all but the first `-n`.",
                        slicing(Slices::right))
                .add(
                        "split_part(text, delimiter, n)",
                        List.of(VARCHAR, VARCHAR, BIGINT),
                        VARCHAR,
                        "Field `n`, from the end if `n` is negative; empty if there is none.",
                        slicing(Slices::splitPart));
        addTrim(family, "trim", "at both ends", Slices.trim(true, true));
        family.alias("btrim", "trim");
        addTrim(family, "ltrim", "at the start", Slices.trim(true, false));
        addTrim(family, "rtrim", "at the end", Slices.trim(false, true));
    }

    private static void addTrim(Family family, String name, String where, Kernel kernel) {
        family.add(name + "(text)", TEXT, VARCHAR, "Removes spaces " + where + ".", kernel)
                .add(
                        name + "(text, characters)",
                        TWO_TEXTS,
                        VARCHAR,
                        "Removes any of `characters` " + where + ".",
                        kernel);
    }

    private static void addJoins(Family family, UnaryOperator<Term> toText) {
        Definition append = Definition.of(TWO_TEXTS, VARCHAR, building(Edits::concat));
        family.add(
                        "append(a VARCHAR, b any)",
                        "VARCHAR",
                        "`a || b`, which is null if either is. One of the two may be another scalar, which is cast.",
                        (name, arguments) -> {
                            boolean hasText = arguments.stream()
                                    .anyMatch(term -> term.type().equals(VARCHAR));
                            boolean scalars = arguments.stream()
                                    .map(term -> term.type())
                                    .allMatch(type -> type.equals(VARCHAR)
                                            || Layout.of(type).isFixed());
                            return append.bind(
                                    name,
                                    hasText && scalars
                                            ? arguments.stream().map(toText).toList()
                                            : arguments);
                        })
                .add(
                        "concat(value any, ...)",
                        "VARCHAR",
                        "The values that are not null, cast to text and joined.",
                        joining(1, Edits::concat, toText))
                .add(
                        "concat_ws(separator VARCHAR, value any, ...)",
                        "VARCHAR",
                        "As `concat`, with a separator between each two. Null if the separator is.",
                        joining(2, Edits::concatWithSeparator, toText))
                .add(
                        "string_to_array(text, delimiter)",
                        TWO_TEXTS,
                        Type.list(VARCHAR),
                        "The fields; with a null delimiter, the characters. An empty text has none.",
                        Kernels.takingNulls(building(Edits::stringToArray)));
    }

    private static void addEdits(Family family) {
        family.add(
                        "upper(text)",
                        TEXT,
                        VARCHAR,
                        "Each character in upper case. `ß` has no single one, and stays.",
                        Letters.UPPER)
                .add("lower(text)", TEXT, VARCHAR, "Each character in lower case.", Letters.LOWER)
                .add(
                        "initcap(text)",
                        TEXT,
                        VARCHAR,
                        "Each run of letters and digits in lower case, but for its first character.",
                        building(Letters::initcap))
                .add(
                        "replace(text, old, new)",
                        THREE_TEXTS,
                        VARCHAR,
                        "Replaces every occurrence of `old`.",
                        building(Edits::replace))
                .add(
                        "translate(text, from, to)",
                        THREE_TEXTS,
                        VARCHAR,
                        "Replaces each character of `from` by the one at its place in `to`, or by none.",
                        building(Edits::translate))
                .add("reverse(text)", TEXT, VARCHAR, "The characters, last first.", building(Edits::reverse))
                .add("repeat(text, n)", TEXT_AND_NUMBER, VARCHAR, "The text `n` times.", building(Edits::repeat));
        addPad(family, "lpad", "start", building(row -> Edits.pad(row, true)));
        addPad(family, "rpad", "end", building(row -> Edits.pad(row, false)));
    }

    private static void addPad(Family family, String name, String side, Kernel kernel) {
        Definition filled = Definition.of(List.of(VARCHAR, BIGINT, VARCHAR), VARCHAR, kernel);
        family.add(
                name + "(text VARCHAR, length BIGINT[, fill VARCHAR])",
                "VARCHAR",
                "The text cut to `length`, or filled out to it at the " + side + ", by default with spaces.",
                (called, arguments) -> filled.bind(
                        called,
                        arguments.size() == 2
                                ? List.of(arguments.get(0), arguments.get(1), Term.constant(" ", VARCHAR))
                                : arguments));
    }

    private static Definition joining(int leastArguments, Consumer<TextRow> join, UnaryOperator<Term> toText) {
        Kernel kernel = Kernels.takingNulls(building(join));
        return (name, arguments) -> {
            if (arguments.size() < leastArguments) {
                throw Definition.mismatch(name, arguments);
            }
            return Term.call(name, VARCHAR, arguments.stream().map(toText).toList(), kernel);
        };
    }

    private static void length(Invocation call) {
        long[] starts = call.argument(0).longs();
        int[] lengths = call.argument(0).ints();
        long[] out = call.result().longs();
        for (int i = 0; i < call.count(); i++) {
            out[i] = Characters.count(starts[i], starts[i] + lengths[i]);
        }
    }

    private static long firstCodePoint(TextRow row) {
        return row.length(0) == 0 ? 0 : Characters.codePoint(row.start(0), Characters.next(row.start(0), row.end(0)));
    }

    private static long position(TextRow row) {
        long found = find(row);
        return found == Needle.NOT_FOUND ? 0 : Characters.count(row.start(0), found) + 1L;
    }

    private static long find(TextRow row) {
        return row.compiled(Needle.SECOND_ARGUMENT).find(row.start(0), row.end(0));
    }

    private static boolean hasAt(TextRow row, long at) {
        return row.length(1) <= row.length(0) && Bytes.equal(at, row.start(1), row.length(1));
    }
}
