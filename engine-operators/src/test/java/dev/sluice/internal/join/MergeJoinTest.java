package dev.sluice.internal.join;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.when;
import static dev.sluice.internal.join.ListedTable.multiples;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MergeJoinTest {
    private final PlanBuilder sorted = multiples("p", 4, 1).scan();

    @Test
    void unsortedInputIsAnErrorEvenPastTheEndOfTheOtherSide() {
        PlanBuilder unsorted =
                new ListedTable(RowType.of("u", Type.BIGINT), List.of(row(7), row(8), row(9), row(1))).scan();
        PlanBuilder inOneStream =
                PlanBuilder.values(RowType.of("u", Type.BIGINT), List.of(row(7), row(8), row(9), row(1)));

        assertPlan(sorted.mergeJoin(Join.inner(inOneStream).on("p", "u")))
                .fails(ErrorCode.INVALID_ARGUMENT, "build side", "sorted by [u]", "row 3");
        assertPlan(inOneStream.mergeJoin(Join.semi(sorted).on("u", "p")))
                .fails(ErrorCode.INVALID_ARGUMENT, "probe side", "sorted by [u]", "row 3");
        assertPlan(unsorted.orderBy(asc("u")).mergeJoin(Join.semi(sorted).on("u", "p")))
                .returns(row(1));
    }

    @Test
    void driversThatAreNotSortedThemselvesAreAnError() {
        PlanBuilder falling = multiples("u", 30, -1).scan();

        assertPlan(sorted.mergeJoin(Join.inner(falling).on("p", "u"))).fails(ErrorCode.INVALID_ARGUMENT, "sorted by");
    }

    @Test
    void aRunMaySpanManyBatches() {
        PlanBuilder build = multiples("n", 9_003, 1)
                .scan()
                .project(when(col("n").lt(9_000), 0L).otherwise(1L).as("b"));

        assertPlan(sorted.mergeJoin(Join.full(build).on("p", "b").where(col("p").eq(1)))
                        .aggregate(List.of("p"), count().as("n")))
                .onLargeInput()
                .returns(row(null, 9_000), row(0, 1), row(1, 3), row(2, 1), row(3, 1));
    }

    @Test
    void itNeedsLessMemoryThanItsBuildSideTakes() {
        try (MemoryTable table = MemoryTable.ofRows(
                        RowType.of("b", Type.BIGINT),
                        LongStream.range(0, 100_000).mapToObj(b -> row(b)).toList());
                Engine engine = Engine.create()) {
            PlanBuilder join =
                    sorted.mergeJoin(Join.right(PlanBuilder.scan(table)).on("p", "b"));
            TaskOptions options = TaskOptions.builder()
                    .attribute(ExchangeBudget.class, new ExchangeBudget(1))
                    .build();
            try (Task task =
                    engine.newTask(join.aggregate(List.of(), count().as("n")).build(), options)) {
                assertThat(task.toRows()).containsExactly(row(100_000L));
                assertThat(task.stats().peakBytes()).isLessThan(100_000 * Long.BYTES / 2);
            }
        }
    }

    @Test
    void whatItCannotDoIsRefused() {
        PlanBuilder build = multiples("b", 4, 1).scan();
        for (Join join : List.of(
                Join.inner(build),
                Join.rightSemi(build).on("p", "b"),
                Join.anti(build).onNullAware("p", "b"))) {
            assertThatThrownBy(() -> sorted.mergeJoin(join)).hasMessageContainingAll("INVALID_ARGUMENT", "merge join");
        }
        PlanBuilder right = sorted.join(Join.right(build).on("p", "b"));
        assertThatThrownBy(() -> right.mergeJoin(Join.semi(build).on("p", "b")))
                .hasMessageContainingAll("INVALID_PLAN", "HashJoin[right");
    }
}
