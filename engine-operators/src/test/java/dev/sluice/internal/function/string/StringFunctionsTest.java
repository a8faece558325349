package dev.sluice.internal.function.string;

import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.when;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.BINARY;
import static dev.sluice.type.Type.BOOLEAN;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.expression.Expression;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.expression.Literals;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.BytesBuilder;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Each case runs with its arguments as constants, and as columns beside a row of nulls. */
class StringFunctionsTest {
    private static final Engine ENGINE = Engine.create();
    private static final byte[] SOME_BYTES = {0, 'a', '\\', -1};

    @AfterAll
    static void closeEngine() {
        ENGINE.close();
    }

    @Test
    void measuresAndSearchesCountCodePoints() {
        gives(3, "length", "a😀é");
        gives(12, "char_length", "ééééé😀abcdef");
        gives(0, "length", "");
        gives(7, "octet_length", "a😀é");
        gives(128_512, "ascii", "😀a");
        gives(233, "ascii", "é");
        gives(0, "ascii", "");
        gives("€", "chr", 8364);
        gives(3, "strpos", "a😀é", "é");
        gives(1, "strpos", "", "");
        gives(0, "position", "x", "abc");
        gives(true, "contains", "a rather long haystack", "ong haystack");
        gives(true, "starts_with", "éa", "é");
        gives(false, "ends_with", "a", "ba");
        gives(true, "ends_with", "aé", "é");
        fails(INVALID_ARGUMENT, "chr", 0xD800);
    }

    @Test
    void slicesTakeAnyPosition() {
        gives("😀", "substring", "a😀é", 2, 1);
        gives("a", "substring", "abc", -1, 3);
        gives("", "substring", "abc", Long.MIN_VALUE, Long.MAX_VALUE);
        gives("bc", "substring", "abc", 2, Long.MAX_VALUE);
        gives("", "substr", "abc", 9);
        gives("a😀", "left", "a😀é", -1);
        gives("a", "left", "a😀é", 1);
        gives("😀é", "right", "a😀é", 2);
        gives("é", "right", "a😀é", -2);
        gives("", "right", "abc", Long.MIN_VALUE);
        gives("a b", "trim", "  a b ");
        gives("èaé", "ltrim", "éxèaé", "xé");
        gives("éa", "rtrim", "éaéx", "xé");
        gives("b", "split_part", "a::b::c", "::", 2);
        gives("c", "split_part", "a::b::c", "::", -1);
        gives("", "split_part", "a::b", "::", 3);
        gives("", "split_part", "a::b", "::", -3);
        gives("ab", "split_part", "ab", "", -1);
        fails(INVALID_ARGUMENT, "substring", "abc", 1, -1);
        fails(INVALID_ARGUMENT, "split_part", "abc", "b", 0);
    }

    @Test
    void editsMakeNewStrings() {
        gives("`AZ{@AZ[ 12345", "upper", "`az{@AZ[ 12345");
        gives("@az[", "lower", "@AZ[");
        gives("Éß", "upper", "éß");
        gives("Élan O'Neil 2nd", "initcap", "éLAN o'neil 2ND");
        gives("xéxéa", "replace", "aaaaa", "aa", "xé");
        gives("abc", "replace", "abc", "", "x");
        gives("a😀5", "translate", "14é5", "14é", "a😀");
        gives("é😀a", "reverse", "a😀é");
        gives("éaéaéa", "repeat", "éa", 3);
        gives("", "repeat", "a", -1);
        gives("éxéhi", "lpad", "hi", 5, "éx");
        gives("hé  ", "rpad", "hé", 4);
        gives("hé", "lpad", "héllo", 2);
        gives("hi", "rpad", "hi", 5, "");
        gives("a1", "append", "a", 1);
        gives(List.of("a", "", "é", ""), "string_to_array", "a,,é,", ",");
        gives(List.of(), "string_to_array", "", ",");
        fails(LIMIT_EXCEEDED, "repeat", "ab", Long.MAX_VALUE);
        fails(LIMIT_EXCEEDED, "lpad", "ab", Integer.MAX_VALUE);
    }

    @Test
    void someFunctionsTakeNulls() {
        assertThat(values(
                        call("concat", "a", null, 1),
                        call("concat_ws", "-", null, "a", null, "é"),
                        call("concat_ws", null, "a"),
                        call("string_to_array", "aé", null),
                        call("substring", "a", null)))
                .containsExactly("a1", "a-é", null, List.of("a", "é"), null);
        assertThat(values(
                        call("greatest", 1, null, 2.5),
                        call("least", "b", null, "a"),
                        call("nullif", 1, 1.0),
                        call("nullif", "a", null),
                        lit(1).isDistinctFrom(null),
                        lit(null, VARCHAR).isNotDistinctFrom(null),
                        lit(1).isDistinctFrom(1L)))
                .containsExactly(2.5, "a", null, "a", true, true, false);
    }

    @Test
    void bytesAreSpelledAndDigested() {
        gives("00615cff", "encode", SOME_BYTES, "hex");
        gives("AGFc/w==", "encode", SOME_BYTES, "base64");
        gives("\\000a\\\\\\377", "encode", SOME_BYTES, "escape");
        gives(SOME_BYTES, "decode", "00 615cFF", "hex");
        gives(SOME_BYTES, "decode", "AGFc\n/w==", "base64");
        gives(SOME_BYTES, "decode", "\\000a\\\\\\377", "escape");
        gives(new byte[] {'a', '\\'}, "substring", SOME_BYTES, 2, 2);
        gives(4, "length", SOME_BYTES);
        gives("é", "convert_from", "é".getBytes(UTF_8), "UTF8");
        gives("ffffffff", "to_hex", -1);
        gives("900150983cd24fb0d6963f7d28e17f72", "md5", "abc");
        gives(
                HexFormat.of().parseHex("ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"),
                "sha256",
                "abc");
        fails(INVALID_ARGUMENT, "decode", "a\\9", "escape");
        fails(INVALID_ARGUMENT, "decode", "abc", "hex");
        fails(INVALID_ARGUMENT, "convert_from", SOME_BYTES, "UTF8");
    }

    @Test
    void likeHasEscapesAndNeverBacktracks() {
        gives(true, "like", "50%", "50\\%");
        gives(false, "like", "500", "50#%", "#");
        gives(true, "like", "a\\b", "a\\_", "");
        gives(true, "ilike", "ÉLan", "él_N");
        gives(false, "like", "a".repeat(5_000), "%a".repeat(100) + "%b");
        fails(INVALID_ARGUMENT, "like", "ab", "a\\");
        fails(INVALID_ARGUMENT, "like", "ab", "a", "##");
    }

    @Test
    void likeAgreesWithARegularExpression() {
        Random random = new Random(1);
        List<List<Object>> rows = new ArrayList<>();
        for (int i = 0; i < 5_000; i++) {
            String text = randomText(random, i % 30, "a", "a", "a", "b", "é", "😀");
            String pattern = randomText(random, i % 7, "a", "aa", "b", "é", "%", "%", "_");
            rows.add(List.of(
                    text, pattern, text.matches(pattern.replace("%", ".*").replace('_', '.'))));
        }
        RowType type = RowType.of("text", VARCHAR, "pattern", VARCHAR, "expected", BOOLEAN);
        assertThat(run(PlanBuilder.values(type, rows)
                        .filter(col("text").like(col("pattern")).ne(col("expected")))))
                .isEmpty();
    }

    @Test
    void regularExpressionsMatchExtractAndReplace() {
        gives(true, "regexp_like", "a\né", "^A..$", "i");
        gives(3, "regexp_count", "a😀", "x*");
        gives("12", "regexp_substr", "é12b3", "\\d+");
        gives(Arrays.asList("a", null), "regexp_match", "xa", "(a)(b)?");
        gives("é<1a1>2", "regexp_replace", "é1a2", "(\\d)a", "<\\&\\1>");
        gives("-a-😀-", "regexp_replace", "a😀", "", "-", "g");
        gives(List.of("", "a", "b", ""), "regexp_split_to_array", " a  b ", " +");
        gives(List.of("a", "é"), "regexp_split_to_array", "aé", "");
        fails(INVALID_ARGUMENT, "regexp_like", "a", "(");
        fails(LIMIT_EXCEEDED, "regexp_like", "a", "((a{999}[(]){999}){999}");
        fails(LIMIT_EXCEEDED, "regexp_like", "a", "a{999}(?i){999}(?i){999}");
        fails(INVALID_ARGUMENT, "regexp_like", "a", "(?i)[a-\\x{2000}]");
        fails(INVALID_ARGUMENT, "regexp_like", "a", "\u1c80", "i");
    }

    @Test
    void textIsCastBothWays() {
        assertThat(values(
                        lit(" +12 ").cast(INTEGER),
                        lit("-9223372036854775808").cast(BIGINT),
                        lit("-1.5").cast(Type.decimal(5, 2)),
                        lit("1.005e1").cast(Type.decimal(3, 1)),
                        lit("-Infinity").cast(Type.DOUBLE),
                        lit("Yes").cast(BOOLEAN),
                        lit(2).cast(BOOLEAN),
                        lit("\\x00615cff").cast(BINARY)))
                .containsExactly(
                        12,
                        Long.MIN_VALUE,
                        new BigDecimal("-1.50"),
                        new BigDecimal("10.1"),
                        Double.NEGATIVE_INFINITY,
                        true,
                        true,
                        SOME_BYTES);
        Object[] sources = {
            true, -7, new BigDecimal("0.50"), 100.0, 1e15, 1.5e-5, 0.1 + 0.2, -0.0, 1e6f, 0.1f, SOME_BYTES
        };
        assertThat(values(Arrays.stream(sources)
                        .map(value -> lit(value).cast(VARCHAR))
                        .toArray(Expression[]::new)))
                .containsExactly(
                        "true",
                        "-7",
                        "0.50",
                        "100",
                        "1e+15",
                        "1.5e-05",
                        "0.30000000000000004",
                        "-0",
                        "1e+06",
                        "0.1",
                        "\\x00615cff");
        assertThatThrownBy(() -> values(lit("1.5").cast(INTEGER)))
                .hasMessageContainingAll("INVALID_CAST", "CAST(? AS INTEGER)", "'1.5'");
        assertThatThrownBy(() -> values(lit("1e999").cast(Type.DOUBLE))).hasMessageStartingWith("NUMERIC_OVERFLOW");
    }

    @Test
    void tryCastMakesNullOnlyWhatIsRefused() {
        RowType type = RowType.of("text", VARCHAR, "n", INTEGER, "texts", Type.list(VARCHAR));
        assertPlan(PlanBuilder.values(
                                type,
                                List.of(
                                        row("1", 300, row("1", null)),
                                        row("\\x", 5, row("x")),
                                        row("128\\", null, null),
                                        row("128", -1, row())))
                        .project(
                                col("text").tryCast(Type.TINYINT),
                                col("n").tryCast(Type.TINYINT),
                                col("texts").tryCast(Type.list(INTEGER)),
                                col("text").tryCast(BINARY).cast(VARCHAR)))
                .returns(
                        row(1, null, row(1, null), "\\x31"),
                        row(null, 5, null, "\\x"),
                        row(null, null, null, null),
                        row(null, -1, row(), "\\x313238"));
    }

    @Test
    void aDictionaryIsComputedByTheEntriesInUse() {
        RowType type = RowType.of("s", VARCHAR);
        try (Column entries = Column.of(ENGINE.memory(), VARCHAR, List.of("5", "oops", "7"));
                MemoryTable.Builder rows = MemoryTable.builder(type);
                MemoryTable table = rows.append(Batch.of(
                                type,
                                4,
                                List.of(Column.dictionary(ENGINE.memory(), entries, new int[] {0, 0, 0, 2}, null, 4))))
                        .build()) {
            Expression doubled = call("repeat", col("s"), 2);
            assertPlan(PlanBuilder.scan(table)
                            .project(
                                    col("s").cast(INTEGER),
                                    call("left", doubled.append("é"), 3),
                                    when(col("s").eq("5"), doubled).end()))
                    .returns(row(5, "55é", "55"), row(5, "55é", "55"), row(5, "55é", "55"), row(7, "77é", null));
        }
    }

    @Test
    void invalidTextIsReadOnlyWithinItsBounds() {
        ScalarFunction corrupt = ScalarFunction.ofBatch("corrupt", List.of(), VARCHAR, input -> {
            try (BytesBuilder out = new BytesBuilder(Pool.of(input.memory()), VARCHAR)) {
                out.appendBytes(HexFormat.of().parseHex("808061f0"), 0, 4);
                return Batches.wrap(out.build());
            }
        });
        Expression text = corrupt.nondeterministic().call();
        assertThat(values(
                        call("length", text),
                        call("octet_length", call("reverse", text)),
                        call("octet_length", call("right", text, 1)),
                        call("octet_length", call("lpad", "", 4, text)),
                        text.like("_a_"),
                        text.like("%a__"),
                        call("regexp_count", text, "a")))
                .containsExactly(3, 4, 1, 6, true, false, 1);
    }

    private static void gives(Object expected, String function, Object... arguments) {
        assertThat(values(call(function, arguments))).as(function).containsExactly(expected);
        assertThat(run(overColumns(function, arguments)).stream().map(values -> values.get(0)))
                .as(function)
                .containsExactly(null, expected);
    }

    private static void fails(ErrorCode code, String function, Object... arguments) {
        assertThatThrownBy(() -> run(overColumns(function, arguments)))
                .hasMessageStartingWith(code + ": ")
                .hasMessageContaining("c0");
    }

    private static PlanBuilder overColumns(String function, Object... arguments) {
        List<String> names =
                IntStream.range(0, arguments.length).mapToObj(i -> "c" + i).toList();
        RowType type =
                RowType.of(names, Arrays.stream(arguments).map(Literals::typeOf).toList());
        return PlanBuilder.values(type, List.of(row(new Object[arguments.length]), row(arguments)))
                .project(call(function, names.stream().map(Expression::column).toArray()));
    }

    private static List<@Nullable Object> values(Expression... expressions) {
        return run(PlanBuilder.values(RowType.of("x", INTEGER), List.of(row(1))).project(expressions))
                .get(0);
    }

    private static List<List<@Nullable Object>> run(PlanBuilder plan) {
        try (Task task = ENGINE.newTask(plan.build())) {
            return task.toRows();
        }
    }

    private static String randomText(Random random, int length, String... parts) {
        StringBuilder text = new StringBuilder();
        random.ints(length, 0, parts.length).forEach(part -> text.append(parts[part]));
        return text.toString();
    }
}
