package dev.sluice.task;

import static dev.sluice.error.ErrorCode.CANCELED;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static dev.sluice.error.ErrorCode.PROTOCOL_VIOLATION;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static dev.sluice.fixture.Nodes.endless;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.source;
import static dev.sluice.fixture.Nodes.step;
import static dev.sluice.fixture.Nodes.values;
import static dev.sluice.fixture.TestEngine.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.sluice.batch.Batch;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Numbers;
import dev.sluice.fixture.Relay;
import dev.sluice.fixture.TestEngine;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ResultsTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    /** One batch, made from a block of 0 to 9,999. */
    private static PlanNode reshaped(Function<Block, Block> change) {
        return source(context -> new Numbers(context, 1) {
            @Override
            public Batch getOutput() {
                given++;
                try (Block all = Batches.take(Nodes.batch(
                        context.memory(), LongStream.range(0, 10_000).toArray()))) {
                    return Batches.wrap(change.apply(all));
                }
            }
        });
    }

    @Test
    void aNullActionIsRefusedBeforeItCostsTheTaskARow() {
        Task task = engine.stepped(numbers(1));
        assertThatNullPointerException().isThrownBy(() -> task.forEach(null)).withMessage("action");
        Results results = task.start(1);
        assertThatNullPointerException().isThrownBy(() -> results.forEach(null)).withMessage("action");
        assertThat(task.state()).isEqualTo(TaskState.RUNNING);
    }

    @Test
    void awaitSaysWhetherNextWouldWaitAndTakesNothing() {
        Results results = engine.stepped(numbers(1)).start(1);
        assertThat(results.rowType()).isEqualTo(Nodes.TYPE);
        assertThat(results.await(Duration.ofMillis(1))).isFalse();
        assertThat(results.await(ChronoUnit.FOREVER.getDuration().negated())).isFalse();

        engine.runUntilIdle();

        assertThat(results.await(Duration.ZERO)).isTrue();
        assertThat(results.toRows()).hasSize(1);
        assertThat(results.await(Duration.ZERO)).isTrue();
    }

    @Test
    void awaitEndsWithItsTaskAndLeavesTheErrorToNext() {
        Task task = engine.stepped(numbers(1));
        Results results = task.start(1);

        new Thread(task::cancel).start();

        assertThat(results.await(ChronoUnit.FOREVER.getDuration())).isTrue();
        assertFails(CANCELED, results::next);
    }

    @Test
    void aTaskFinishesOnlyOnceItsResultsAreRead() {
        Task task = engine.stepped(numbers(1));
        Results results = task.start(1);
        engine.runUntilIdle();
        assertThat(task.state()).isEqualTo(TaskState.RUNNING);

        results.next().close();

        assertThat(task.completion()).isCompletedWithValue(TaskState.FINISHED);
        assertThat(results.next()).isNull();
        assertThat(results.next()).isNull();
    }

    @Test
    void closingTheResultsFinishesATaskThatHasProducedAllAndCancelsAnother() {
        Task produced = engine.stepped(numbers(3));
        Task producing = engine.stepped(endless(), TaskOptions.builder().resultBufferBytes(1));
        List<Results> results = List.of(produced.start(1), producing.start(1));
        engine.runUntilIdle();

        results.forEach(Results::close);

        assertThat(produced.state()).isEqualTo(TaskState.FINISHED);
        assertThat(producing.state()).isEqualTo(TaskState.CANCELED);
        assertThat(engine.usedBytes()).isZero();
    }

    @Test
    void resultsClosedUnderTheirReaderDoNotLookComplete() {
        Results results = engine.stepped(numbers(3)).start(1);
        engine.runUntilIdle();

        assertFails(USE_AFTER_CLOSE, () -> results.forEach(batch -> results.close()));
    }

    @Test
    void aDeliveredBatchOutlivesItsTaskAndStaysCharged() {
        Task task = engine.threaded(endless());
        try (Batch batch = task.next()) {
            task.close();

            assertThat(values(batch.toRows())).containsExactly(0L);
            assertThat(engine.usedBytes()).isPositive();
        }
        assertThat(engine.usedBytes()).isZero();
    }

    @Test
    void aFewSelectedRowsDoNotPinTheirWholeBatch() {
        Task task = engine.threaded(reshaped(block -> block.select(new int[] {7, 9_000}, 2)));
        try (Batch batch = task.next()) {
            task.close();

            assertThat(values(batch.toRows())).containsExactly(7L, 9_000L);
            assertThat(engine.usedBytes()).isLessThan(1024);
        }
    }

    @Test
    void batchesHaveExactlyThePlansColumns() {
        RowType wider = RowType.of("extra", Type.BIGINT, "n", Type.BIGINT);
        try (Batch batch = engine.threaded(reshaped(block -> block.project(wider, new int[] {0, 0})))
                .next()) {
            assertThat(batch.rowType()).isEqualTo(Nodes.TYPE);
        }

        PlanNode renamed = reshaped(block -> block.project(RowType.of("m", Type.BIGINT), new int[] {0}));
        assertFails(PROTOCOL_VIOLATION, engine.threaded(renamed)::next).hasMessageContaining("promises");
    }

    @Test
    void aTaskRunsOnce() {
        Task serial = engine.threaded(endless());
        serial.next().close();
        Task parallel = engine.stepped(numbers(1));
        Results results = parallel.start(1);

        assertFails(INVALID_STATE, () -> serial.start(1));
        assertFails(INVALID_STATE, () -> parallel.start(1));
        assertFails(INVALID_STATE, parallel::next);
        assertThat(results.toRows()).hasSize(1);
    }

    @Test
    void aClosedTaskRefusesUse() {
        Task task = engine.threaded(endless());
        Results results = task.start(1);

        task.close();

        assertFails(USE_AFTER_CLOSE, results::next);
        assertFails(USE_AFTER_CLOSE, task::next);
        assertFails(USE_AFTER_CLOSE, task::poll);
        assertFails(USE_AFTER_CLOSE, () -> task.start(1));
        assertFails(USE_AFTER_CLOSE, () -> task.noMoreSplits("input"));
    }

    @Test
    void numbersOutOfRangeAreRefusedByName() {
        assertFails(INVALID_ARGUMENT, () -> engine.threaded(endless()).start(0)).hasMessageContaining("maxDrivers");
        assertFails(INVALID_ARGUMENT, () -> TaskOptions.builder().batchRows(65_537))
                .hasMessageContaining("batchRows");
        assertFails(INVALID_ARGUMENT, () -> TaskOptions.builder().memoryLimit(0))
                .hasMessageContaining("memoryLimit");
    }

    @Test
    void operatorsSeeTheOptionsThatACopyCarries() {
        List<Object> seen = new ArrayList<>();
        TaskOptions options = TaskOptions.builder()
                .parameter("absent", null)
                .attribute(String.class, "tenant")
                .timeZone(ZoneId.of("Asia/Tokyo"))
                .batchRows(3)
                .build();
        PlanNode plan = source(context -> {
            TaskContext task = context.task();
            Collections.addAll(
                    seen, task.parameter("absent"), task.attribute(String.class), task.timeZone(), task.batchRows());
            return new Numbers(context, 0);
        });

        engine.stepped(plan, options.toBuilder()).toRows();

        assertThat(seen).containsExactly(null, "tenant", ZoneId.of("Asia/Tokyo"), 3);
    }

    @Test
    void statsSumOverDriversAndPrintAsATree() {
        Task task = engine.threaded(step(numbers(500), context -> {
            context.count("made", 1);
            return new Relay();
        }));
        task.start(3).toRows();

        TaskStats stats = task.stats();

        NodeStats step = stats.nodes().get(1);
        assertThat(List.of(step.inputRows(), step.inputBatches(), step.outputRows(), step.outputBatches()))
                .containsOnly(1500L);
        assertThat(step.operators()).singleElement().satisfies(worker -> {
            assertThat(worker.name()).isEqualTo("Worker");
            assertThat(worker.inputRows()).isEqualTo(1500);
            assertThat(worker.driverCount()).isEqualTo(3);
            assertThat(worker.counters()).isEqualTo(Map.of("made", 3L));
        });
        assertThat(step.sources().get(0).peakBytes()).isPositive().isLessThanOrEqualTo(stats.peakBytes());
        assertThat(stats.wallTime()).isPositive().isEqualTo(task.stats().wallTime());
        assertThat(stats.toString())
                .startsWith("FINISHED after ")
                .contains("\n  #1 Step[test]: 1,500 rows in 1,500 batches", "3 drivers, made 3\n    #2 Source[test]: ");
    }
}
