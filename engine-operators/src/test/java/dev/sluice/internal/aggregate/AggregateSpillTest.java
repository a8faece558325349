package dev.sluice.internal.aggregate;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.expression.Aggregate.call;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ForcedSpills;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.internal.testing.Sweep;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Forces spills on small inputs, in which group {@code g} of n has the ids g, g + n and g + 2n. */
class AggregateSpillTest {
    private static final Thresholds TINY = new Thresholds(2, 1 << 20, 1);
    private static final ForcedSpills ALWAYS = chance -> true;
    private static final List<String> BY_G = List.of("g");
    private static final Aggregate[] AGGREGATES = {
        count(),
        min(col("s")),
        call("median", col("id")),
        call("string_agg", col("s"), lit(",")).orderBy(desc("id")),
        call(new Ballast(100), col("id"))
    };

    private static PlanBuilder input(int groups) {
        return PlanBuilder.values(
                        RowType.of("g", Type.INTEGER, "id", Type.BIGINT, "s", Type.VARCHAR),
                        IntStream.range(0, 3 * groups)
                                .mapToObj(id -> row(id % groups, (long) id, "s" + id / groups))
                                .toList())
                .repartition("id");
    }

    private static List<List<Object>> expected(int groups) {
        return IntStream.range(0, groups)
                .mapToObj(g -> row(g, 3L, "s0", (double) g + groups, "s2,s1,s0", 3L * (g + groups)))
                .toList();
    }

    private static PlanBuilder shrunk(PlanBuilder plan) {
        return plan.then(node -> ((AggregateNode) node).with(TINY));
    }

    private static PlanBuilder staged(int groups) {
        return shrunk(shrunk(input(groups).partialAggregate(BY_G, AGGREGATES)).finalAggregate(BY_G, AGGREGATES));
    }

    private static CheckedRun run(PlanBuilder plan, int drivers, ForcedSpills spills) {
        try (Engine engine = Engine.create()) {
            return CheckedRun.of(
                    engine,
                    plan.build(),
                    TaskOptions.builder().batchRows(5),
                    new ProtocolChecker(drivers, true, spills),
                    Task::toRows);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void aSpillAtAnyOneChanceChangesNoResult(int drivers) {
        Sweep sweep = Sweep.of(input(4).aggregate(BY_G, AGGREGATES));
        assertThat(sweep.withDrivers(drivers).withBatchRows(3).spillAtEachChance())
                .containsExactlyInAnyOrderElementsOf(expected(4));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void everyStageEndsHoweverOftenItIsSpilled(int drivers) {
        for (int period : new int[] {1, 13}) {
            for (PlanBuilder plan : List.of(shrunk(input(40).aggregate(BY_G, AGGREGATES)), staged(40))) {
                CheckedRun run = run(plan, drivers, chance -> chance % period == 0);

                assertThat(run.rowsOrThrow()).containsExactlyInAnyOrderElementsOf(expected(40));
                assertThat(run.stats().spilledBytes()).isPositive();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void aggregatesWithoutKeysSpillTheirValues(int drivers) {
        PlanBuilder plan = input(11)
                .aggregate(List.of(), call("median", col("id")), count(col("g")).distinct(), count());

        CheckedRun run = run(plan, drivers, ALWAYS);

        assertThat(run.rowsOrThrow()).containsExactly(row(16.0, 11L, 33L));
        assertThat(run.stats().spilledBytes()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7})
    void distinctSpilledAfterAnyBatchRepeatsNoRow(int drivers) {
        Sweep sweep = Sweep.of(shrunk(input(6).project(col("g")).distinct()));
        assertThat(sweep.withDrivers(drivers).withBatchRows(2).spillAtEachChance())
                .containsExactlyInAnyOrder(row(0), row(1), row(2), row(3), row(4), row(5));
    }

    @Test
    void anAllocationThatFailsAmongSpillsLeaksNothing() {
        assertThat(Sweep.of(staged(2)).withBatchRows(3).withSpills(ALWAYS).failEachAllocation())
                .containsExactlyInAnyOrderElementsOf(expected(2));
    }

    @Test
    void aCancelAmongSpillsLeaksNothing() {
        assertThat(Sweep.of(staged(2)).withBatchRows(3).withSpills(ALWAYS).cancelAtEachCall())
                .containsExactlyInAnyOrderElementsOf(expected(2));
    }
}
