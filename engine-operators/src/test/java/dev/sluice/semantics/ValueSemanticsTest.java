package dev.sluice.semantics;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.substring;
import static dev.sluice.dsl.Expressions.when;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.error.ErrorCode.DIVISION_BY_ZERO;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.semantics.Inputs.column;
import static dev.sluice.semantics.Inputs.counted;
import static dev.sluice.semantics.Inputs.integers;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.DATE;
import static dev.sluice.type.Type.DOUBLE;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.TIMESTAMP;
import static dev.sluice.type.Type.VARCHAR;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** What numbers, strings and times mean at their edges. */
class ValueSemanticsTest {
    private static final PlanBuilder DOUBLES = values(
            RowType.of("id", INTEGER, "x", DOUBLE),
            List.of(
                    row(1, 0.0),
                    row(2, -0.0),
                    row(3, Double.NaN),
                    row(4, Double.NaN),
                    row(5, Double.POSITIVE_INFINITY)));
    private static final PlanBuilder DIVISORS = integers("d", 0, 4);
    private static final Expression QUOTIENT = lit(20).dividedBy(col("d"));

    @Test
    @DisplayName("NaN is one key, and the two zeros are one key")
    void nanIsOneKeyAndTheTwoZerosAreOneKey() {
        assertPlan(DOUBLES.aggregate(List.of(), count(col("x")).distinct().as("n")))
                .returns(row(3));
    }

    @Test
    @DisplayName("NaN joins NaN, and 0.0 joins -0.0")
    void nanJoinsNanAndZeroJoinsNegativeZero() {
        assertPlan(counted(DOUBLES.join(DOUBLES.select("x"), "x", "x"))).returns(row(9));
    }

    @Test
    @DisplayName("NaN sorts above infinity; the zeros tie")
    void nanSortsAboveInfinityTheZerosTie() {
        assertPlan(DOUBLES.orderBy(asc("x"), asc("id")).select("id"))
                .returnsInOrder(row(1), row(2), row(5), row(3), row(4));
    }

    @Test
    @DisplayName("a narrowing decimal cast rounds half away from zero")
    void aNarrowingDecimalCastRoundsHalfAwayFromZero() {
        PlanBuilder halves = column("x", Type.decimal(4, 3), new BigDecimal("-2.345"), new BigDecimal("2.345"));

        assertPlan(halves.project(col("x").cast(Type.decimal(3, 2)).as("x")).orderBy(asc("x")))
                .returnsInOrder(row(new BigDecimal("-2.35")), row(new BigDecimal("2.35")));
    }

    @Test
    @DisplayName("rounding may overflow the target precision")
    void roundingMayOverflowTheTargetPrecision() {
        assertPlan(column("x", Type.decimal(4, 3), new BigDecimal("9.995")).project(col("x").cast(Type.decimal(3, 2))))
                .fails(NUMERIC_OVERFLOW, "9.995");
    }

    @Test
    @DisplayName("a product past 64 bits is exact")
    void aProductPast64BitsIsExact() {
        assertPlan(column("x", Type.decimal(15, 2), new BigDecimal("9999999999999.99"))
                        .project(col("x").times(col("x"))))
                .returns(row(new BigDecimal("99999999999999800000000000.0001")));
    }

    @Test
    @DisplayName("CASE guards a shared subexpression")
    void caseGuardsASharedSubexpression() {
        PlanBuilder guarded = DIVISORS.project(
                col("d"),
                when(col("d").ne(0), QUOTIENT).end().as("a"),
                when(col("d").gt(1), QUOTIENT).otherwise(-1).as("b"));

        assertPlan(guarded.orderBy(asc("d"))).returnsInOrder(row(0, null, -1), row(4, 5, 5));
    }

    @Test
    @DisplayName("a filtered row raises nothing")
    void aFilteredRowRaisesNothing() {
        assertPlan(DIVISORS.filter(col("d").ne(0)).project(QUOTIENT)).returns(row(5));
    }

    @Test
    @DisplayName("a null divisor gives null")
    void aNullDivisorGivesNull() {
        assertPlan(integers("d", null, 5).project(QUOTIENT.as("q")).orderBy(asc("q")))
                .returnsInOrder(row(4), row((Object) null));
    }

    @Test
    @DisplayName("division by zero is an error")
    void divisionByZeroIsAnError() {
        assertPlan(DIVISORS.project(QUOTIENT)).fails(DIVISION_BY_ZERO);
    }

    @Test
    @DisplayName("integer division and remainder truncate toward zero")
    void integerDivisionAndRemainderTruncateTowardZero() {
        assertPlan(integers("x", -7, 7).orderBy(asc("x")).project(col("x").dividedBy(2), call("mod", col("x"), 2)))
                .returnsInOrder(row(-3, -1), row(3, 1));
    }

    @Test
    @DisplayName("integer overflow is an error")
    void integerOverflowIsAnError() {
        assertPlan(integers("x", Integer.MAX_VALUE).project(col("x").plus(1))).fails(NUMERIC_OVERFLOW, "2147483647");
    }

    @Test
    @DisplayName("the smallest BIGINT has no absolute value")
    void theSmallestBigintHasNoAbsoluteValue() {
        assertPlan(column("x", BIGINT, -Long.MAX_VALUE).project(call("abs", col("x").minus(1))))
                .fails(NUMERIC_OVERFLOW, "abs", "-9223372036854775808");
    }

    @Test
    @DisplayName("strings order by UTF-8 bytes")
    void stringsOrderByUtf8Bytes() {
        PlanBuilder strings = values(
                RowType.of("id", INTEGER, "s", VARCHAR), List.of(row(1, "😀"), row(2, "～"), row(3, "é"), row(4, "z")));

        assertPlan(strings.orderBy(asc("s")).select("id")).returnsInOrder(row(4), row(3), row(2), row(1));
    }

    @Test
    @DisplayName("lengths and positions count code points")
    void lengthsAndPositionsCountCodePoints() {
        assertPlan(column("s", VARCHAR, "a😀é")
                        .project(call("char_length", col("s")), substring(col("s"), 2, 1), col("s").like("a_é")))
                .returns(row(3, "😀", true));
    }

    @Test
    @DisplayName("string literals are not padded")
    void stringLiteralsAreNotPadded() {
        assertPlan(DIVISORS.orderBy(asc("d"))
                        .project(call("char_length", when(col("d").eq(0), "no").otherwise("yes"))))
                .returnsInOrder(row(2), row(3));
    }

    @Test
    @DisplayName("truncation before 1970 goes down")
    void truncationBefore1970GoesDown() {
        assertPlan(column("x", TIMESTAMP, LocalDateTime.parse("1969-12-31T23:59:59.5"))
                        .project(call("date_trunc", "day", col("x"))))
                .returns(row(LocalDateTime.parse("1969-12-31T00:00")));
    }

    @Test
    @DisplayName("adding a month clamps the day")
    void addingAMonthClampsTheDay() {
        assertPlan(column("x", DATE, LocalDate.of(2024, 1, 31))
                        .project(col("x").plus(new Interval(1, 0, 0)).cast(DATE)))
                .returns(row(LocalDate.of(2024, 2, 29)));
    }
}
