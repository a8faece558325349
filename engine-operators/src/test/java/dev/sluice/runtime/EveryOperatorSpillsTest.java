package dev.sluice.runtime;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.rank;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ForcedSpills;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.internal.testing.Sweep;
import dev.sluice.task.NodeStats;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One plan with a join, an aggregation, a window and a sort, disturbed at every point. */
class EveryOperatorSpillsTest {
    private static final PlanBuilder SALES = PlanBuilder.values(
            RowType.of("shop", Type.INTEGER, "amount", Type.INTEGER),
            List.of(row(1, 10), row(2, 5), row(3, 7), row(1, 1), row(null, 9), row(4, 2), row(2, 20), row(5, 3)));
    private static final PlanBuilder SHOPS = PlanBuilder.values(
            RowType.of("id", Type.INTEGER, "region", Type.VARCHAR),
            List.of(row(1, "east"), row(2, "east"), row(3, "west"), row(4, "west"), row(6, "north")));
    private static final PlanBuilder PLAN = SALES.join(SHOPS, "shop", "id")
            .aggregate(List.of("region", "shop"), sum(col("amount")).as("total"))
            .window(List.of("region"), List.of(desc("total")), rank().as("place"))
            .orderBy(asc("place"), desc("region"));

    @Test
    void aSpillAtAnyChanceChangesNoRow() {
        assertPlan(PLAN)
                .returnsInOrder(
                        row("west", 3, 7, 1), row("east", 2, 25, 1), row("west", 4, 2, 2), row("east", 1, 11, 2));
        sweep().spillAtEachChance();
    }

    @Test
    void eachOfTheFourWritesToDisk() {
        try (Engine engine = Engine.create()) {
            CheckedRun run = CheckedRun.of(
                    engine,
                    PLAN.build(),
                    TaskOptions.builder().batchRows(2),
                    new ProtocolChecker(2, false, ForcedSpills.AT_EVERY_CHANCE),
                    Task::toRows);

            assertThat(run.stats().nodes().stream()
                            .filter(node -> node.spilledBytes() > 0)
                            .map(NodeStats::label))
                    .anyMatch(label -> label.contains("Join"))
                    .anyMatch(label -> label.contains("Aggregate"))
                    .anyMatch(label -> label.contains("Window"))
                    .anyMatch(label -> label.contains("OrderBy"));
        }
    }

    @Test
    void anyAllocationMayFailWhileItSpills() {
        sweep().withSpills(ForcedSpills.atRandom(0)).failEachAllocation();
    }

    @Test
    void itMayBeCancelledAtAnyCallWhileItSpills() {
        sweep().withSpills(ForcedSpills.atRandom(0)).cancelAtEachCall();
    }

    private static Sweep sweep() {
        return Sweep.of(PLAN).withBatchRows(3).inOrder();
    }
}
