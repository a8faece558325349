package dev.sluice.spark.internal.expression;

import static dev.sluice.dsl.Expressions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.sluice.Engine;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInSum;
import org.apache.spark.sql.catalyst.expressions.DecimalDivideWithOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.Upper;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.unsafe.types.UTF8String;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparkExpressionsTest {
    private static final String ANSI = "spark.sql.ansi.enabled=true";
    private static final String LEGACY = "spark.sql.ansi.enabled=false";
    private static final String NO_LOSS = "spark.sql.decimalOperations.allowPrecisionLoss=false";
    private static final List<String> NUMBERS = List.of(
            "tinyint",
            "smallint",
            "int",
            "bigint",
            "float",
            "double",
            "decimal(12,2)",
            "decimal(20,0)",
            "decimal(38,10)");
    private static final List<String> OTHERS =
            List.of("boolean", "string", "binary", "date", "timestamp", "timestamp_ntz");

    private final Engine engine = Engine.create();
    private final SoftAssertions softly = new SoftAssertions();

    @AfterEach
    void report() {
        engine.close();
        softly.assertAll();
    }

    private Differential over(String columns, String... settings) {
        return new Differential(engine, softly, columns, settings);
    }

    @Test
    void everyTypeIsComparedAndChosenAsInSpark() {
        for (String type : Stream.concat(NUMBERS.stream(), OTHERS.stream()).toList()) {
            Differential pair = over("a " + type + ", b " + type);
            pair.check(
                    "a = b",
                    "a <> b",
                    "a <=> b",
                    "a < b",
                    "a >= b",
                    "coalesce(a, b)",
                    "greatest(a, b)",
                    "if(a <= b, b, a)");
            List<Object> edges = Samples.edges(pair.column(0).dataType());
            for (Object edge : edges) {
                pair.check(new GreaterThan(
                        pair.column(0), new Literal(edge, pair.column(0).dataType())));
            }
            for (List<Object> members : List.of(edges.subList(0, 1), edges.subList(1, edges.size()))) {
                pair.check(new InSet(pair.column(0), asScala(members).toSet()));
            }
        }
    }

    @Test
    void logicHasThreeValues() {
        over("a boolean, b boolean")
                .check(
                        "a and b",
                        "a or b",
                        "not a",
                        "a is null",
                        "b is not null",
                        "case when a then 1 when b then 2 end");
        over("a double, b double")
                .check("a in (0d, double('NaN'))", "a in (b, 1d)", "a not in (1d, null)", "least(a, b, 1d)");
    }

    @Test
    void arithmeticHasSparksValuesAndErrors() {
        checkArithmetic(ANSI, List.of("int", "double", "decimal(12,2)"));
    }

    @Test
    void decimalsAreRoundedOnceToSparksType() {
        checkDecimals(ANSI, List.of("(1,0)", "(12,2)", "(26,4)", "(38,37)"));
    }

    @Test
    void castsHaveSparksValuesAndErrors() {
        checkCasts("cast", ANSI, List.of("int", "bigint", "double", "decimal(12,2)", "decimal(11,1)", "string"));
    }

    @Tag("spark-full")
    @ParameterizedTest
    @ValueSource(strings = {ANSI, LEGACY, NO_LOSS})
    void numbersFollowTheSessionsMode(String mode) {
        checkArithmetic(mode, NUMBERS);
        checkDecimals(
                mode,
                List.of("(1,0)", "(5,5)", "(10,0)", "(12,2)", "(19,12)", "(26,4)", "(38,0)", "(38,18)", "(38,37)"));
        List<String> types = Stream.concat(NUMBERS.stream(), Stream.of("decimal(11,1)", "boolean", "string"))
                .toList();
        checkCasts("cast", mode, types);
        checkCasts("try_cast", mode, types);
    }

    @Test
    void theOptimizersDecimalNodesAreExact() {
        for (boolean nullOnOverflow : List.of(true, false)) {
            Differential whole = over("a bigint");
            whole.check(new MakeDecimal(whole.column(0), 17, 2, nullOnOverflow));
            whole.check(new MakeDecimal(whole.column(0), 18, 18, nullOnOverflow));
            for (DecimalType sum : List.of(
                    new DecimalType(11, 0), new DecimalType(22, 2), new DecimalType(25, 9), new DecimalType(38, 4))) {
                Differential pair = over("a " + sum.sql() + ", b decimal(20,0)");
                DecimalType mean = new DecimalType(sum.precision() - 6, sum.scale() + 4);
                pair.check(new CheckOverflow(pair.column(0), new DecimalType(10, 1), nullOnOverflow));
                pair.check(new CheckOverflowInSum(pair.column(0), sum, nullOnOverflow, null));
                pair.check(new DecimalDivideWithOverflowCheck(
                        pair.column(0),
                        pair.parse("cast(if(b > 0, b, 3) as decimal(20,0))"),
                        mean,
                        null,
                        nullOnOverflow));
            }
        }
        Differential money = over("a decimal(7,2)");
        money.check(new UnscaledValue(money.column(0)));
    }

    @Test
    void keysLoseTheSignOfZero() {
        for (String type : List.of("float", "double")) {
            Differential key = over("a " + type);
            key.check(new KnownFloatingPointNormalized(new NormalizeNaNAndZero(key.column(0))));
        }
    }

    @Test
    void stringsAreCountedAndMatchedAsInSpark() {
        over("a string, b string")
                .check(
                        "startswith(a, b)",
                        "endswith(a, b)",
                        "contains(a, b)",
                        "instr(a, b)",
                        "length(a)",
                        "octet_length(a)",
                        "concat(a, '-', b)",
                        "trim(a)",
                        "ltrim(a)",
                        "rtrim(a)",
                        "trim(b from a)",
                        "upper(a)",
                        "initcap(a)",
                        "rpad(a, 2, b)",
                        "locate(b, a, 2)",
                        "substring_index(a, b, 1)",
                        "regexp_extract(a, '(a)b', 1)",
                        "lower(a)",
                        "replace(a, b, 'é')",
                        "lpad(a, 4, b)",
                        "concat_ws(a, b, 'x')",
                        "a like b",
                        "a like 'a_b'",
                        "a like '%é_b'",
                        "a like '_'",
                        "a like ''",
                        "a like '%a%b%'",
                        "a like 'a\\\\%b'",
                        "a like 'a!_b' escape '!'",
                        "a like 'a\\\\b' escape '!'",
                        "a rlike '^a.'",
                        "regexp_replace(a, 'a+', 'b')");
        for (String type : List.of("string", "binary")) {
            over("a " + type + ", n int")
                    .check(
                            "substring(a, 1, 2)",
                            "substring(a, 0, 2)",
                            "substring(a, 2)",
                            "substring(a, 3, 0)",
                            "substring(a, -2, 1)",
                            "substring(a, 2, -1)",
                            "substring(a, n, n)",
                            "length(a)",
                            "concat(a, a)");
        }
    }

    @Test
    void aCharColumnIsPadded() {
        Differential text = over("a string");
        text.check(CharVarcharUtils.addPaddingForScan(text.column(0)
                .withMetadata(new MetadataBuilder()
                        .putString("__CHAR_VARCHAR_TYPE_STRING", "char(3)")
                        .build())));
    }

    @Test
    void datesFollowSparksCalendar() {
        over("a date, n int")
                .check(
                        "year(a)",
                        "quarter(a)",
                        "month(a)",
                        "weekofyear(a)",
                        "day(a)",
                        "dayofyear(a)",
                        "dayofweek(a)",
                        "last_day(a)",
                        "date_add(a, n)",
                        "date_sub(a, n)",
                        "add_months(a, n)",
                        "a + interval 1 year",
                        "trunc(a, 'month')",
                        "weekday(a)",
                        "make_date(n, 2, 29)");
        over("a date, b date").check("datediff(a, b)", "months_between(a, b)");
        over("a timestamp")
                .check(
                        "year(a)",
                        "hour(a)",
                        "minute(a)",
                        "second(a)",
                        "date_trunc('day', a)",
                        "a + interval 1 day",
                        "a - interval 1 month",
                        "from_unixtime(unix_timestamp(a))",
                        "date_format(a, 'yyyy-MM-dd HH')");
    }

    @Test
    void anOperandThatSparkSkipsRaisesNoError() {
        over("a int, b int, c int")
                .check(
                        "a + b * c",
                        "a + b + c * c",
                        "(b * c) / a",
                        "cast(a as tinyint) / c + b * b",
                        "c + cast(a as tinyint) + b * b",
                        "(c * c) % a",
                        "a < c * c",
                        "a <> c * c",
                        "a <=> c * c",
                        "pow(a, c * c)",
                        "c <> 0 and a / c > 1",
                        "case when c = 0 then 0 else a / c end",
                        "coalesce(a, 1 / c)");
    }

    @Test
    void aLongSumOfProductsIsTranslated() {
        over("a bigint, b bigint")
                .check(IntStream.range(1, 40)
                        .mapToObj(i -> (i % 2 == 0 ? "a * " : "b * ") + i)
                        .collect(Collectors.joining(" + ")));
    }

    @Test
    void aNodeOfLiteralsAloneIsEvaluated() {
        over("a int").check(new Upper(new Literal(UTF8String.fromString("ß"), DataTypes.StringType)));
    }

    @Test
    void comparisonsAndMoneyAreBuiltIn() {
        Differential lines = over("price decimal(12,2), discount decimal(12,2), shipped date, mode string");
        for (String sql : List.of(
                "price * (1 - discount) * (1 + discount)",
                "price / discount",
                "year(shipped)",
                "mode like '%a%b'",
                "substring(mode, 1, 2)")) {
            assertThat(lines.translate(lines.parse(sql)).toString())
                    .doesNotContain("spark_")
                    .doesNotContainIgnoringCase("case");
        }
        assertThat(lines.translate(lines.parse("mode <> 'AIR'")))
                .hasToString(col(Attributes.name(lines.column(3))).ne("AIR").toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rand()                           | the expression rand is not supported
            try_add(n, n)                    | try_add is not supported
            array(n)                         | the type ARRAY<INT> is not supported
            collate(s, 'UTF8_LCASE') = 'a'   | the type STRING COLLATE UTF8_LCASE is not supported
            s = cast(x'ff' as string)        | a string is not valid UTF-8
            cast(cast(s as binary) as string)| a cast of BINARY may give a string that is not valid UTF-8
            n in (1, n * n)                  | in has an argument that may fail
            """)
    void whatIsNotMatchedStaysInSpark(String sql, String reason) {
        Differential row = over("n int, s string");
        assertThatThrownBy(() -> row.translate(row.parse(sql)))
                .isInstanceOf(Unsupported.class)
                .hasMessage(reason);
    }

    @Tag("spark-full")
    @ParameterizedTest
    @ValueSource(strings = {ANSI, LEGACY})
    void randomTreesGiveSparksValueWhereverSparkHasOne(String mode) {
        Random random = new Random(mode.hashCode());
        Differential row = over("a int, b bigint, c decimal(12,2), d decimal(30,8), e double, f smallint", mode);
        for (int i = 0; i < 100; i++) {
            row.checkValues(randomTree(random, 3));
        }
    }

    private static String randomTree(Random random, int depth) {
        if (depth == 0 || random.nextInt(8) == 0) {
            return String.valueOf("abcdef".charAt(random.nextInt(6)));
        }
        List<String> forms = List.of(
                "(%s + %s)",
                "(%s - %s)",
                "(%s * %s)",
                "(%s / %s)",
                "(%s %% %s)",
                "(3 - %s)",
                "(%s * 0.25)",
                "abs(%s)",
                "round(%s, 1)",
                "coalesce(%s, %s)",
                "cast(%s as int)",
                "cast(%s as decimal(9,3))",
                "try_cast(%s as smallint)",
                "if(%s < %s, %s, %s)",
                "if(%s = 0 or %s <=> %s, null, %s)",
                "case when %s in (0, 1) then %s when %s is null then 7 end");
        return forms.get(random.nextInt(forms.size()))
                .formatted(Stream.generate(() -> randomTree(random, depth - 1))
                        .limit(4)
                        .toArray());
    }

    private void checkArithmetic(String mode, List<String> types) {
        for (String type : types) {
            over("a " + type + ", b " + type, mode)
                    .check(
                            "a + b",
                            "a - b",
                            "a * b",
                            "a / b",
                            "a % b",
                            "pmod(a, b)",
                            "-a",
                            "abs(a)",
                            "round(a, 1)",
                            "round(a, -1)",
                            "floor(a)");
        }
        over("a bigint, b bigint", mode)
                .check(
                        "a div b",
                        "a % 7",
                        "shiftright(a, 3)",
                        "shiftrightunsigned(a, 3)",
                        "a & b",
                        "a | b",
                        "a ^ b",
                        "shiftleft(a, 3)");
        over("a int, b smallint", mode).check("a div b", "a ^ b");
        over("a double, b double", mode)
                .check(
                        "sqrt(a)",
                        "exp(a)",
                        "log10(a)",
                        "signum(a)",
                        "ceil(a)",
                        "bround(a, 1)",
                        "ln(a)",
                        "pow(a, b)",
                        "isnan(a)");
    }

    private void checkDecimals(String mode, List<String> types) {
        for (String left : types) {
            for (String right : types) {
                Differential pair = over("a decimal" + left + ", b decimal" + right, mode);
                pair.check("a + b", "a - b", "a * b", "a / b");
            }
        }
    }

    private void checkCasts(String cast, String mode, List<String> types) {
        for (String from : types) {
            Differential column = over("a " + from, mode);
            types.forEach(to -> column.check(cast + "(a as " + to + ")"));
        }
        for (String from : List.of("string", "date", "timestamp", "timestamp_ntz")) {
            over("a " + from, mode).check(cast + "(a as date)", cast + "(a as timestamp)", cast + "(a as string)");
        }
    }
}
