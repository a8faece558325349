package dev.sluice.internal.aggregate;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.expression.Aggregate.call;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.Type;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Aggregates several times as much as a real limit holds. Group {@code g} of n has the ids g, g + n and so on. */
class AggregateLimitTest {
    private static final long LIMIT = 6 << 20;
    private static final List<String> BY_G = List.of("g");
    private static final Expression ID = col("id");
    private static final Expression G = col("g");
    private static final String PADDING = "x".repeat(100);

    private static PlanBuilder input(long groups, int size) {
        return PlanBuilder.from(new Counting(groups * size))
                .project(
                        ID,
                        ID.modulo(groups).as("g"),
                        ID.cast(Type.VARCHAR).append(PADDING).as("s"));
    }

    private static CheckedRun run(PlanBuilder plan, int drivers) {
        try (Engine engine = Engine.builder().threads(3).build()) {
            return CheckedRun.of(
                    engine,
                    plan.build(),
                    TaskOptions.builder().memoryLimit(LIMIT).batchRows(256),
                    new ProtocolChecker(),
                    task -> task.start(drivers).toRows());
        }
    }

    /** Expects so many groups, and that {@code isRight} holds for each. */
    private static void assertGroups(PlanBuilder groups, int drivers, long count, Expression isRight) {
        CheckedRun run =
                run(groups.aggregate(List.of(), count(), count().filter(isRight).as("right")), drivers);

        assertThat(run.rowsOrThrow()).containsExactly(row(count, count));
        assertThat(run.stats().spilledBytes()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7})
    void integerKeys(int drivers) {
        PlanBuilder plan = input(200_000, 2).aggregate(BY_G, sum(ID).as("total"), max(ID).as("last"));
        assertGroups(plan, drivers, 200_000, col("total").eq(col("last").plus(G)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7})
    void distinctStringsOfAFewGroups(int drivers) {
        PlanBuilder plan =
                input(3, 40_000).aggregate(BY_G, count(col("s")).distinct().as("n"));
        assertGroups(plan, drivers, 3, col("n").eq(40_000));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7})
    void statesOfVariableSize(int drivers) {
        PlanBuilder plan = input(500, 101)
                .aggregate(
                        BY_G,
                        call("median", ID).as("middle"),
                        min(col("s")).as("least"),
                        call("string_agg", col("s"), lit("")).orderBy(desc("s")).as("all"));
        Expression endsWithLeast = Expression.call("ends_with", col("all"), col("least"));
        assertGroups(plan, drivers, 500, col("middle").eq(G.plus(25_000)).and(endsWithLeast));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7})
    void groupsThatFitOnlyOneAtATime(int drivers) {
        PlanBuilder plan = input(8, 125_001).aggregate(BY_G, call("median", ID).as("middle"));
        assertGroups(plan, drivers, 8, col("middle").eq(G.plus(500_000)));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7})
    void heapStatesOfWhichOneBatchWouldPassTheLimit(int drivers) {
        PlanBuilder plan =
                input(2000, 2).aggregate(BY_G, call(new Ballast(64 << 10), ID).as("total"));

        CheckedRun run =
                run(plan.filter(col("total").eq(G.times(2).plus(2000))).aggregate(List.of(), count()), drivers);

        assertThat(run.rowsOrThrow()).containsExactly(row(2000L));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7})
    void oneGroupThatCannotFitSaysSo(int drivers) {
        CheckedRun run = run(input(1, 50_000).aggregate(BY_G, call("array_agg", col("s"))), drivers);

        assertThat(run.failure()).hasMessageContaining("the values of one group");
        assertThat(run.failure().code()).isEqualTo(MEMORY_LIMIT);
    }
}
