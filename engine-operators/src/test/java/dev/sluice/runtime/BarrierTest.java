package dev.sluice.runtime;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.runtime.ScriptedTable.rows;
import static dev.sluice.runtime.ScriptedTable.rowsAfter;
import static dev.sluice.runtime.ScriptedTable.rowsThen;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.task.Poll;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BarrierTest {
    @RegisterExtension
    final SteppedEngine engine = new SteppedEngine();

    private final ScriptedTable table = new ScriptedTable();
    private final PlanBuilder fed = scan(table, "in");
    private final PlanBuilder counted = fed.aggregate(List.of(), count().as("rows"));
    private final CompletableFuture<Void> gate = new CompletableFuture<>();

    @Test
    void aBarrierFlushesAnAggregationAndTheSerialTaskTakesNewSplits() {
        Task task = engine.newTask(fed.aggregate(List.of("n"), count().as("rows")));
        task.addSplit("in", rows(2));
        task.addSplit("in", rows(1));
        CompletableFuture<Void> first = task.barrier();
        assertThat(pollUntilBlocked(task)).containsExactlyInAnyOrder(List.of(0L, 2L), List.of(1L, 1L));
        assertThat(first).isCompleted();
        assertThat(engine.usedBytes()).isZero();

        task.addSplit("in", rows(1));
        task.noMoreSplits("in");

        assertThat(task.toRows()).containsExactly(List.of(0L, 1L));
    }

    @Test
    void aParallelTaskSortsEachStretchByItselfOverOneSnapshot() {
        Task task = engine.newTask(fed.filter(col("n").gt(0)).repartition("n").orderBy(desc("n")));
        Results results = task.start(3);
        for (int size = 3; size <= 4; size++) {
            task.addSplit("in", rows(size));
            CompletableFuture<Void> barrier = task.barrier();
            engine.runUntilIdle();
            assertThat(barrier).isCompleted();
            assertThat(table.openResources()).isOne();
        }
        task.noMoreSplits("in");

        assertThat(results.toRows()).extracting(row -> row.get(0)).containsExactly(2L, 1L, 3L, 2L, 1L);
        assertThat(task.stats().nodes().get(1).outputRows()).isEqualTo(5);
    }

    @Test
    void aBarrierWaitsForPreloadedSplitsAndRefusesNewOnes() {
        Task task = engine.newTask(counted);
        Results results = task.start(1);
        task.addSplit("in", rowsAfter(gate, 1));
        task.addSplit("in", rows(2));
        CompletableFuture<Void> barrier = task.barrier();
        task.barrier().complete(null);
        engine.runUntilIdle();
        assertThat(barrier).isNotDone();
        assertThatThrownBy(() -> task.addSplit("in", rows(4), 1))
                .hasMessageContainingAll("INVALID_STATE", "\"in\"", "during a barrier");

        gate.complete(null);
        engine.runUntilIdle();
        task.addSplit("in", rows(4), 1);
        task.noMoreSplits("in");

        assertThat(results.toRows()).containsExactly(List.of(3L), List.of(4L));
    }

    @Test
    void aBarrierWithNothingNewToDrainIsCompleteAndGivesNoRow() {
        Task task = engine.newTask(counted);
        task.addSplit("in", rows(2));
        assertThat(task.barrier()).isNotDone();
        assertThat(pollUntilBlocked(task)).containsExactly(List.of(2L));

        assertThat(task.barrier()).isCompleted();
        task.noMoreSplits("in");

        assertThat(task.toRows()).isEmpty();
        assertThat(task.barrier()).isCompleted();
    }

    @Test
    void theLastSplitMayBeAnnouncedDuringABarrier() {
        Task task = engine.newTask(counted);
        task.addSplit("in", rows(2));
        CompletableFuture<Void> barrier = task.barrier();
        task.noMoreSplits("in");

        assertThat(task.toRows()).containsExactly(List.of(2L));
        assertThat(barrier).isCompleted();
    }

    @Test
    void abortDuringABarrierFailsItsFutureAndLaterOnes() {
        Task task = engine.newTask(counted);
        task.start(2);
        task.addSplit("in", rowsThen(2, gate));
        CompletableFuture<Void> barrier = task.barrier();
        engine.runUntilIdle();

        task.abort(new IOException("the host gave up"));

        assertThatThrownBy(() -> barrier.getNow(null))
                .hasMessageContaining("ABORTED")
                .hasRootCauseMessage("the host gave up");
        assertThat(task.barrier()).isCompletedExceptionally();
        assertThat(task.completion()).isCompletedWithValue(TaskState.ABORTED);
    }

    @Test
    void aPlanThatCannotDrainIsRefusedByNameAndRunsOn() {
        Task task = engine.newTask(fed.limit(5));
        task.addSplit("in", rows(2));

        assertThatThrownBy(task::barrier).hasMessageContainingAll("INVALID_STATE", "Limit[5]");
        assertThatThrownBy(engine.newTask(scan(table))::barrier).hasMessageContaining("Scan[ScriptedTable]");
        task.addSplit("in", rows(2));
        task.noMoreSplits("in");
        assertThat(task.toRows()).hasSize(4);
    }

    @Test
    void eachBarriersContinuationMayStartTheNextStretchOnThreads() {
        int stretches = 2_000;
        try (Engine threads = Engine.create();
                Task task = threads.newTask(fed.topN(1, desc("n")).build())) {
            CompletableFuture<Void> drained = gate;
            for (int i = 0; i < stretches; i++) {
                int size = 1 + i % 5;
                drained = drained.thenCompose(ready -> {
                    task.addSplit("in", rows(size));
                    return task.barrier();
                });
            }
            CompletableFuture<Void> ended = drained.whenComplete((ready, failure) -> task.noMoreSplits("in"));
            gate.complete(null);

            assertThat(task.start(2).toRows())
                    .isEqualTo(LongStream.range(0, stretches)
                            .mapToObj(i -> List.of(i % 5))
                            .toList());
            ended.join();
        }
    }

    @Test
    void cancelAtAnyStepSettlesEveryBarrierAndLeavesNothing() {
        List<CompletableFuture<Void>> barriers = new ArrayList<>();
        engine.cancelAtEachStep(table, () -> {
            Task task = engine.newTask(
                    fed.aggregate(List.of("n"), count().as("rows")).orderBy(desc("n")));
            List<Runnable> steps = new ArrayList<>();
            steps.add(() -> task.addSplit("in", rows(3)));
            steps.add(() -> barriers.add(task.barrier()));
            steps.add(() -> task.start(2));
            steps.add(() -> task.addSplit("in", rows(3)));
            steps.add(() -> barriers.add(task.barrier()));
            steps.add(() -> task.noMoreSplits("in"));
            return new SteppedEngine.Scenario(task, steps);
        });

        assertThat(barriers).allMatch(CompletableFuture::isDone).anyMatch(CompletableFuture::isCompletedExceptionally);
    }

    private static List<List<Object>> pollUntilBlocked(Task task) {
        List<List<Object>> rows = new ArrayList<>();
        while (task.poll() instanceof Poll.Ready ready) {
            try (Batch batch = ready.batch()) {
                rows.addAll(batch.toRows());
            }
        }
        return rows;
    }
}
