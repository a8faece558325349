package dev.sluice.internal.aggregate;

import static dev.sluice.dsl.Expressions.avg;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.testing.EveryMode;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AggregateTest {
    private static final List<String> ALL = List.of();
    private static final List<String> BY_X = List.of("x");
    private static final Expression X = col("x");
    private static final BigDecimal HUGE = new BigDecimal("9e37").setScale(0);

    /** On as many drivers as there are. */
    private static PlanBuilder column(Type type, Object... values) {
        List<List<Object>> rows = IntStream.range(0, values.length)
                .mapToObj(i -> row(i, values[i]))
                .toList();
        return values(RowType.of("id", Type.INTEGER, "x", type), rows).repartition("id");
    }

    @Test
    void noKeysGiveOneRowEvenForNoInput() {
        assertPlan(column(Type.INTEGER).aggregate(ALL, count(), sum(X), avg(X), min(X)))
                .returns(row(0, null, null, null));
    }

    @Test
    void keysGiveNoRowForNoInput() {
        assertPlan(column(Type.INTEGER).aggregate(BY_X, count())).returns();
    }

    @Test
    void nullsAreSkippedAndIntegersWiden() {
        int most = Integer.MAX_VALUE;
        assertPlan(column(Type.INTEGER, most, null, most - 1).aggregate(ALL, count(), count(X), sum(X), avg(X)))
                .returns(row(3, 2, 2L * most - 1, most - 0.5));
    }

    @Test
    void resultTypesFollowTheArgument() {
        assertThat(typesOfSumAndAverage(Type.SMALLINT)).containsExactly(Type.BIGINT, Type.DOUBLE);
        assertThat(typesOfSumAndAverage(Type.BIGINT)).containsExactly(Type.decimal(38, 0), Type.DOUBLE);
        assertThat(typesOfSumAndAverage(Type.REAL)).containsExactly(Type.DOUBLE, Type.DOUBLE);
        assertThat(typesOfSumAndAverage(Type.decimal(9, 0))).containsExactly(Type.decimal(38, 0), Type.decimal(38, 6));
        assertThat(typesOfSumAndAverage(Type.decimal(30, 20))).containsOnly(Type.decimal(38, 20));
    }

    private static List<Type> typesOfSumAndAverage(Type type) {
        RowType complete = column(type).aggregate(ALL, sum(X), avg(X)).outputType();
        PlanBuilder staged = column(type).partialAggregate(ALL, sum(X), avg(X)).finalAggregate(ALL, sum(X), avg(X));
        assertThat(staged.outputType()).isEqualTo(complete);
        return complete.types();
    }

    @Test
    void nansAreOneKeyAndSoAreZerosAndNulls() {
        double otherNan = Double.longBitsToDouble(0xFFF8000000000123L);
        assertPlan(column(Type.DOUBLE, 0.0, -0.0, Double.NaN, otherNan, null, null, 1.0)
                        .aggregate(BY_X, count()))
                .returns(row(0.0, 2), row(Double.NaN, 2), row(null, 2), row(1.0, 1));
    }

    @Test
    void nanIsTheGreatestValue() {
        assertPlan(column(Type.REAL, Float.NaN, Float.POSITIVE_INFINITY, -2f).aggregate(ALL, min(X), max(X)))
                .returns(row(-2f, Float.NaN));
    }

    @Test
    void stringKeysDoNotRunTogether() {
        RowType type = RowType.of("a", Type.VARCHAR, "b", Type.VARCHAR);
        assertPlan(values(type, List.of(row("ab", "c"), row("a", "bc"), row("ab", "c"), row("", null), row(null, "")))
                        .aggregate(type.names()))
                .returns(row("ab", "c"), row("a", "bc"), row("", null), row(null, ""));
    }

    @Test
    void aSumPastItsTypeIsAnErrorEvenWhereItWouldWrapBackIntoIt() {
        assertPlan(column(Type.decimal(38, 0), HUGE, HUGE, HUGE, HUGE).aggregate(ALL, sum(X)))
                .fails(NUMERIC_OVERFLOW, "sum", "DECIMAL(38,0)");
    }

    @Test
    void onlyTheFinalSumIsJudged() {
        BigDecimal minus = HUGE.negate();
        PlanBuilder input = column(Type.decimal(38, 0), HUGE, HUGE, HUGE, HUGE, minus, minus, minus);
        assertPlan(input.aggregate(ALL, sum(X))).returns(row(HUGE));
        assertPlan(input.partialAggregate(ALL, sum(X)).finalAggregate(ALL, sum(X)))
                .returns(row(HUGE));
    }

    @Test
    void aDecimalAverageRoundsHalfAwayFromZero() {
        BigDecimal unit = new BigDecimal("0.000001");
        assertPlan(column(Type.decimal(9, 6), unit, BigDecimal.ZERO)
                        .aggregate(ALL, avg(X), avg(X.negate()).as("negated")))
                .returns(row(unit, unit.negate()));
    }

    @Test
    void anAveragePastItsTypeIsAnError() {
        assertPlan(column(Type.decimal(38, 0), HUGE).aggregate(ALL, avg(X))).fails(NUMERIC_OVERFLOW, "avg");
    }

    @Test
    void nestedValuesGroupAndCompareElementByElement() {
        PlanBuilder lists =
                column(Type.list(Type.VARCHAR), row("a", "b"), row("ab"), row("a", null), row("a"), row("ab"), null);
        assertPlan(lists.aggregate(BY_X, count()))
                .returns(
                        row(row("a", "b"), 1),
                        row(row("ab"), 2),
                        row(row("a", null), 1),
                        row(row("a"), 1),
                        row(null, 1));
        assertPlan(lists.aggregate(ALL, min(X), max(X))).returns(row(row("a"), row("ab")));
        Map<String, Object> low = new TreeMap<>(Map.of("d", -1.5, "n", HUGE));
        Map<String, Object> high = new TreeMap<>(Map.of("d", 2.0, "n", HUGE.negate()));
        Type struct = Type.struct(RowType.of("d", Type.DOUBLE, "n", Type.decimal(38, 0)));
        assertPlan(column(struct, high, low, high).aggregate(ALL, min(X), max(X)))
                .returns(row(low, high));
    }

    @Test
    void intervalsOfOneLengthAreOneKeyAndKeepTheirSpelling() {
        Interval year = new Interval(12, 0, 5);
        PlanBuilder input = column(Type.INTERVAL, new Interval(1, 0, 0), new Interval(0, 30, 0), year);
        assertPlan(input.aggregate(BY_X, count().as("n")).select("n")).returns(row(2), row(1));
        assertPlan(input.aggregate(ALL, max(X))).returns(row(year));
    }

    @Test
    void anAggregateThatNobodyReadsIsDropped() {
        PlanNode plan = column(Type.INTEGER, 1, 2)
                .aggregate(ALL, sum(X).as("s"), count().as("n"))
                .build();
        PlanNode pruned = BuiltInNode.prune(plan, Set.of("n"));
        assertThat(pruned.outputType().names()).containsExactly("n");
        assertPlan(pruned).returns(row(2));
        assertPlan(BuiltInNode.prune(plan, Set.of())).returns(row());
    }

    @Test
    void aJoinAboveFiltersWholeGroupsAndMayNeedNone() {
        PlanBuilder groups = column(Type.BIGINT, 1L, 1L, 2L, 3L).aggregate(BY_X, count().as("n"));
        RowType wanted = RowType.of("k", Type.BIGINT);
        PlanBuilder two = values(wanted, List.of(row(2L)));
        assertPlan(groups.join(two, "x", "k").select("x", "n")).returns(row(2, 1));
        assertPlan(groups.join(two, "n", "k").select("x", "n")).returns(row(1, 2));
        assertPlan(groups.join(values(wanted, List.of()), "x", "k")).returns();
        assertPlan(groups.limit(0)).returns();
    }

    @Test
    void aComputedArgumentIsLabelledByItsFunction() {
        PlanNode plan = column(Type.INTEGER).aggregate(ALL, sum(X.plus(1))).build();
        assertThat(plan.sources().get(0).label()).isEqualTo("Project[x + ? AS sum_argument]");
    }

    @Test
    void aBadCallIsRefusedByName() {
        PlanBuilder text = column(Type.VARCHAR);
        assertThatThrownBy(() -> text.aggregate(ALL, sum(X)))
                .hasMessageContainingAll("TYPE_MISMATCH", "sum", "VARCHAR");
        assertThatThrownBy(() -> text.aggregate(List.of("y"))).hasMessageContaining("UNKNOWN_COLUMN");
        assertThatThrownBy(() -> text.aggregate(ALL, Aggregate.call("cuont")))
                .hasMessageContaining("Did you mean \"count\"");
        assertThatThrownBy(() -> text.finalAggregate(ALL, avg(X).as("x"))).hasMessageContaining("no partial avg");
    }

    @Test
    void groupsPastTheMemoryLimitFailATaskThatMayNotSpill() {
        PlanBuilder input =
                column(Type.INTEGER, IntStream.range(0, 60_000).boxed().toArray());
        EveryMode.of(input.aggregate(BY_X, count(), sum(X), min(X), max(X)))
                .onLargeInput()
                .withOptions(options -> options.memoryLimit(1 << 20).spillLimit(0))
                .withoutForcedSpills()
                .eachOutcome(run -> assertThat(run.failure())
                        .hasMessageContaining("Aggregate")
                        .extracting("code")
                        .isEqualTo(MEMORY_LIMIT));
    }
}
