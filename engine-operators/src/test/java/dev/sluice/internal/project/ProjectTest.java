package dev.sluice.internal.project;

import static dev.sluice.dsl.Expressions.coalesce;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.not;
import static dev.sluice.dsl.Expressions.when;
import static dev.sluice.error.ErrorCode.DIVISION_BY_ZERO;
import static dev.sluice.error.ErrorCode.INVALID_CAST;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Expression;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.testing.EveryMode;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ProjectTest {
    private static final RowType INTEGERS = RowType.of("x", Type.INTEGER);

    @Test
    void integerDivisionTruncatesAndANullDivisorGivesNull() {
        assertPlan(column(Type.INTEGER, -9, 9, null)
                        .project(col("x").dividedBy(2), col("x").modulo(2), lit(20).dividedBy(col("x"))))
                .returns(row(-4, -1, -2), row(4, 1, 2), row(null, null, null));
    }

    @Test
    void errorsNameTheExpressionAndShowValuesOnlyInTheFullMessage() {
        EveryMode.of(column(Type.INTEGER, 3, 0).project(lit(77).dividedBy(col("x"))))
                .eachRun(run -> {
                    SluiceException failure = requireNonNull(run.failure());
                    assertThat(failure).hasMessageContaining("DIVISION_BY_ZERO: ? / x divides by zero: 77, 0");
                    assertThat(failure.safeMessage()).doesNotContain("77");
                });
    }

    @Test
    void numbersNeverWrap() {
        fails(column(Type.INTEGER, Integer.MAX_VALUE), col("x").plus(1), NUMERIC_OVERFLOW);
        fails(column(Type.BIGINT, Long.MIN_VALUE), col("x").negate(), NUMERIC_OVERFLOW);
        fails(column(Type.BIGINT, Long.MIN_VALUE), col("x").dividedBy(-1), NUMERIC_OVERFLOW);
        fails(column(Type.DOUBLE, 1e308), col("x").times(10), NUMERIC_OVERFLOW);
        fails(column(Type.DOUBLE, 1.0), col("x").dividedBy(0), DIVISION_BY_ZERO);
    }

    @Test
    void castsRoundAndCheckTheirRange() {
        Expression narrowed = col("x").cast(Type.decimal(3, 2));
        assertPlan(column(Type.decimal(4, 3), -1.115, 1.115).project(narrowed)).returns(row(-1.12), row(1.12));
        assertPlan(column(Type.DOUBLE, 2.5, -3.5).project(col("x").cast(Type.TINYINT), narrowed))
                .returns(row(2, 2.5), row(-4, -3.5));
        fails(column(Type.decimal(4, 3), 9.996), narrowed, NUMERIC_OVERFLOW);
        fails(column(Type.DOUBLE, 0x1p63), col("x").cast(Type.BIGINT), NUMERIC_OVERFLOW);
        fails(column(Type.DOUBLE, Double.NaN), narrowed, INVALID_CAST);
    }

    @Test
    void resultTypesFollowTheOperandsAndALiteralCountsByItsDigits() {
        Expression x = col("x");
        PlanBuilder plan = column(Type.decimal(15, 2))
                .project(lit(1).minus(x), x.times(x), x.dividedBy(x), x.plus(0.5), coalesce(x, 0));
        assertThat(plan.outputType().types())
                .containsExactly(
                        Type.decimal(16, 2),
                        Type.decimal(30, 4),
                        Type.decimal(25, 10),
                        Type.DOUBLE,
                        Type.decimal(15, 2));
    }

    @Test
    void guardsProtectSharedAndConstantSubexpressions() {
        Expression share = lit(12).dividedBy(col("x"));
        assertPlan(column(Type.INTEGER, 0, 3)
                        .project(
                                when(col("x").ne(0), share).end(),
                                when(col("x").gt(1), share).otherwise(-1),
                                coalesce(col("x"), share),
                                col("x").eq(0).or(share.gt(9)),
                                when(col("x").lt(0), lit(1).dividedBy(0)).otherwise(7)))
                .returns(row(null, -1, 0, true, 7), row(4, 4, 3, false, 7));
    }

    @Test
    void aSharedSubexpressionServesGuardedUses() {
        Expression next = col("x").plus(1);
        assertPlan(column(Type.INTEGER, 1, 5, null, 7)
                        .project(next, when(next.gt(3), next.times(next)).otherwise(null)))
                .returns(row(2, null), row(6, 36), row(null, null), row(8, 64));
    }

    @Test
    void logicHasThreeValues() {
        Expression x = col("x");
        assertPlan(column(Type.BOOLEAN, true, false, null)
                        .project(x.and(null), x.or(null), lit(null).and(x), not(x), x.isNull()))
                .returns(
                        row(null, true, null, false, false),
                        row(false, null, false, true, false),
                        row(null, null, null, null, true));
    }

    @Test
    void inHasThreeValues() {
        Expression x = col("x");
        assertPlan(column(Type.INTEGER, 1, 2, null)
                        .project(x.in(1, 3), x.in(1, null), x.in(List.of()), x.in(new BigDecimal("1.5"), 1L << 40)))
                .returns(row(true, true, false, false), row(false, null, false, false), row(null, null, false, null));
    }

    @Test
    void everyLayoutComparesAndPassesThroughCase() {
        ordersAndChooses(Type.DATE, LocalDate.of(1969, 1, 1), LocalDate.of(2000, 1, 1));
        ordersAndChooses(Type.BIGINT, Long.MIN_VALUE, Long.MAX_VALUE);
        ordersAndChooses(Type.DOUBLE, Double.POSITIVE_INFINITY, Double.NaN);
        ordersAndChooses(Type.decimal(38, 1), BigDecimal.ONE, new BigDecimal("1e30"));
        ordersAndChooses(Type.VARCHAR, "\uFFFD", "\uD83D\uDE80");
        ordersAndChooses(Type.INTERVAL, new Interval(0, 29, 5), new Interval(1, 0, 0));
        ordersAndChooses(Type.list(Type.INTEGER), List.of(1), List.of(1, 2));
        ordersAndChooses(Type.struct(INTEGERS), Map.of("x", 1), Map.of("x", 2));
    }

    @Test
    void mistakesAreThrownByTheBuilderCall() {
        PlanBuilder plan = column(Type.INTEGER);
        assertThatThrownBy(() -> plan.project(col("y"))).hasMessageStartingWith("UNKNOWN_COLUMN");
        assertThatThrownBy(() -> plan.project(col("x").plus("a")))
                .hasMessage("TYPE_MISMATCH: plus does not take (INTEGER, VARCHAR) (in x + ?)");
        assertThatThrownBy(() -> plan.filter(col("x"))).hasMessageContaining("must be BOOLEAN");
        assertThatThrownBy(() -> plan.project(lit(null))).hasMessageContaining("lit(null, type)");
    }

    @Test
    void nestingWorksUpToItsLimitAndIsRefusedPastIt() {
        Expression sum = col("x");
        for (int depth = 0; depth < Syntax.MAX_DEPTH; depth++) {
            sum = sum.plus(1);
        }
        Expression deepest = sum;
        assertPlan(column(Type.INTEGER, 0).project(deepest)).onLargeInput().returns(row(Syntax.MAX_DEPTH));
        assertThatThrownBy(() -> deepest.plus(1)).hasMessageStartingWith("LIMIT_EXCEEDED");
    }

    @Test
    void aColumnThatNothingNeedsIsNotComputed() {
        assertPlan(column(Type.INTEGER, 0)
                        .project(col("x"), lit(1).dividedBy(col("x")))
                        .select("x"))
                .returns(row(0));
    }

    private static void ordersAndChooses(Type type, Object low, Object high) {
        Expression a = col("a");
        Expression b = col("b");
        List<List<?>> rows = List.of(row(low, high), row(high, low), row(high, high), row(null, low));
        assertPlan(PlanBuilder.values(RowType.of("a", type, "b", type), rows)
                        .project(a.lt(b), a.le(b), a.eq(b), when(a.gt(b), a).otherwise(b), coalesce(a, b)))
                .returns(
                        row(true, true, false, high, low),
                        row(false, false, false, high, high),
                        row(false, true, true, high, high),
                        row(null, null, null, low, low));
    }

    private static void fails(PlanBuilder input, Expression expression, ErrorCode code) {
        assertPlan(input.project(expression)).fails(code, expression.toString());
    }

    static PlanBuilder column(Type type, @Nullable Object... values) {
        return PlanBuilder.values(
                RowType.of("x", type),
                Arrays.stream(values).map(Collections::singletonList).toList());
    }
}
