package dev.sluice.internal.function.math;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.expression.Expression.call;
import static dev.sluice.internal.function.Calls.on;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class MathFunctionsTest {
    private static final BigDecimal WIDE = new BigDecimal("-12345678901234567890123.456");

    @Test
    void absAndSignTakeEveryNumber() {
        on(-7).gives(7, "abs").gives(-1, "sign");
        on(0L).gives(0, "sign");
        on(-2.5).gives(2.5, "abs").gives(-1.0, "sign");
        on(WIDE).gives(WIDE.negate(), "abs").gives(-1, "sign");
        on(new BigDecimal("-9223372036854775808")).gives(new BigDecimal("9223372036854775808"), "abs");
        on(new BigDecimal("9223372036854775808")).gives(1, "sign");
        on(Integer.MIN_VALUE).fails(NUMERIC_OVERFLOW, "abs");
        on(Long.MIN_VALUE).fails(NUMERIC_OVERFLOW, "abs");
        on("7").fails(TYPE_MISMATCH, "abs");
    }

    @Test
    void decimalsRoundHalfAwayFromZero() {
        on(new BigDecimal("-2.50"))
                .gives(-3, "round")
                .gives(-3, "floor")
                .gives(-2, "ceil")
                .gives(-2, "trunc");
        on(new BigDecimal("99.95"))
                .gives(100, "round", 1)
                .gives(new BigDecimal("99.9"), "trunc", 1)
                .gives(100, "ceiling");
        on(new BigDecimal("149.5")).gives(100, "round", -2).gives(new BigDecimal("149.5"), "round", 5);
        on(WIDE).gives(new BigDecimal("-12345678901234567890123.46"), "round", 2);
        on(1250).gives(1300, "round", -2).gives(1250, "floor").gives(0, "round", Long.MIN_VALUE);
        on(Integer.MAX_VALUE).fails(NUMERIC_OVERFLOW, "round", -1);
        on(2).fails(INVALID_ARGUMENT, places -> call("round", 1.5, places.plus(1)));
    }

    @Test
    void doublesRoundHalfToEvenUnlessPlacesAreGiven() {
        on(2.5).gives(2.0, "round").gives(3.0, "round", 0);
        on(-1.5).gives(-2.0, "floor").gives(-1.0, "ceil").gives(-1.0, "trunc");
        on(2.675).gives(2.68, "round", 2);
        on(Double.NaN).gives(Double.NaN, "round", 2);
    }

    @Test
    void powersAndLogarithmsKeepToTheirDomains() {
        on(8).gives(2.0, "cbrt").gives(3.0, "log2").gives(512.0, "pow", 3).gives(2.0, "log", 64);
        on(100).gives(10.0, "sqrt").gives(2.0, "log").gives(4.605170185988092, "ln");
        on(1).gives(Math.E, "exp").gives(1.0, "power", Double.NaN);
        on(0).fails(INVALID_ARGUMENT, "ln").fails(INVALID_ARGUMENT, "log10").fails(NUMERIC_OVERFLOW, "power", -1);
        on(-1).fails(INVALID_ARGUMENT, "sqrt").fails(INVALID_ARGUMENT, "power", 0.5);
        on(1000).fails(NUMERIC_OVERFLOW, "exp");
        on(Double.NaN).gives(Double.NaN, "sqrt").gives(true, "is_nan").gives(false, "is_finite");
        on(Double.POSITIVE_INFINITY).gives(Double.POSITIVE_INFINITY, "sqrt");
    }

    @Test
    void anglesAreInRadians() {
        on(30).gives(0.5, x -> call("sin", call("radians", x)))
                .gives(30.0, x -> call("degrees", call("pi").dividedBy(x).times(5)));
        on(1).gives(Math.PI / 4, "atan")
                .gives(Math.PI / 2, "asin")
                .gives(0.0, "acos")
                .gives(3 * Math.PI / 4, "atan2", -1);
        on(1).gives(0.5403023058681398, "cos").gives(1.5574077246549023, "tan");
        on(1).gives(1.1752011936438014, "sinh")
                .gives(1.5430806348152437, "cosh")
                .gives(0.7615941559557649, "tanh");
        on(2).fails(INVALID_ARGUMENT, "asin");
    }

    @Test
    void integersHaveDivisorsAndBits() {
        on(-12).gives(6, "gcd", 18).gives(36, "lcm", 18).gives(0, "lcm", 0).gives(-3, "shift_right", 2);
        on(12).gives(8, "bitwise_and", 10)
                .gives(14, "bitwise_or", 10)
                .gives(6, "bitwise_xor", 10)
                .gives(48, "shift_left", 2);
        on(Long.MIN_VALUE).fails(NUMERIC_OVERFLOW, "gcd", 0);
    }

    @Test
    void randomDiffersByRowAndByUse() {
        assertPlan(PlanBuilder.values(RowType.EMPTY, Collections.nCopies(5, List.of()))
                        .project(call("random").as("a"), call("random").as("b")))
                .satisfies(
                        rows -> assertThat(rows.stream().flatMap(List::stream).map(Double.class::cast))
                                .hasSize(10)
                                .doesNotHaveDuplicates()
                                .allMatch(value -> value >= 0 && value < 1));
    }
}
