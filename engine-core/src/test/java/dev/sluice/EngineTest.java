package dev.sluice;

import static dev.sluice.error.ErrorCode.MEMORY_LEAK;
import static dev.sluice.error.ErrorCode.REJECTED;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static dev.sluice.fixture.Nodes.endless;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.source;
import static dev.sluice.fixture.TestEngine.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.Batch;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Numbers;
import dev.sluice.internal.memory.Pool;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EngineTest {
    /** Works for ever without output, and so never leaves the ready queues. */
    private static PlanNode spinning(Runnable eachCall) {
        return source(context -> new Numbers(context, 1) {
            @Override
            public Batch getOutput() {
                eachCall.run();
                context.reportProgress();
                return null;
            }
        });
    }

    private static Task startSpinning(Engine engine, int drivers) {
        CompletableFuture<Void> running = new CompletableFuture<>();
        Task task = engine.newTask(spinning(() -> running.complete(null)));
        task.start(drivers);
        running.join();
        return task;
    }

    @Test
    void closeCancelsTasksAndEndsItsThreads() throws InterruptedException {
        Engine engine = Engine.builder().threads(1).build();
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        Task running = engine.newTask(spinning(() -> thread.complete(Thread.currentThread())));
        running.start(2);
        Task unstarted = engine.newTask(endless());
        assertThat(thread.join().isDaemon()).isTrue();

        engine.close();

        assertThat(running.completion()).isCompletedWithValue(TaskState.CANCELED);
        assertThat(unstarted.completion()).isCompletedWithValue(TaskState.CANCELED);
        assertFails(USE_AFTER_CLOSE, () -> engine.newTask(endless()));
        thread.join().join();
    }

    @Test
    void closeLeavesTheHostsPoolAndAllocatorOpenAndEmpty() {
        ForkJoinPool pool = new ForkJoinPool(2);
        try (BufferAllocator allocator = new RootAllocator()) {
            try (Engine engine =
                    Engine.builder().pool(pool).allocator(allocator).build()) {
                assertThat(engine.newTask(numbers(10)).start(2).toRows()).hasSize(20);
            }

            assertThat(allocator.getPeakMemoryAllocation()).isPositive();
            assertThat(allocator.getAllocatedMemory()).isZero();
            assertThat(pool.isShutdown()).isFalse();
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void closeNamesTheTaskAndTheOperatorOfAnOpenBatch() {
        Engine engine = Engine.create();
        try (Batch batch = engine.newTask(
                        endless(), TaskOptions.builder().label("report").build())
                .next()) {
            assertFails(MEMORY_LEAK, engine::close)
                    .hasMessageContainingAll("task 1 \"report\": 1 batch open", "Reader of #1 Source[test]");

            assertThat(batch.toRows()).hasSize(1);
        }
        assertThat(engine.memory().usedBytes()).isZero();
    }

    @Test
    void closeReportsAnOpenBatchThatHoldsNoneOfItsBytes() {
        Engine engine = Engine.create();
        try (Pool table = Pool.standalone("a table");
                Batch batch = engine.newTask(source(context -> new Numbers(context, 1) {
                            @Override
                            public Batch getOutput() {
                                return Nodes.batch(table, given++);
                            }
                        }))
                        .next()) {
            assertThat(batch.rowCount()).isOne();
            assertThat(engine.memory().usedBytes()).isZero();
            assertFails(MEMORY_LEAK, engine::close).hasMessageContaining("1 batch open");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void endlessQueriesOfThreeEnginesOnOneThreadStarveNoOne(boolean asyncMode) {
        ForkJoinPool pool = new ForkJoinPool(1, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, asyncMode);
        try (Engine first = Engine.builder().pool(pool).build();
                Engine second = Engine.builder().pool(pool).build();
                Engine third = Engine.builder().pool(pool).build()) {
            List<Engine> engines = List.of(first, second, third);
            engines.forEach(engine -> startSpinning(engine, 2));

            for (Engine engine : engines) {
                assertThat(engine.newTask(numbers(3)).start(1).toRows()).hasSize(3);
            }
            CompletableFuture<String> hostJob = new CompletableFuture<>();
            pool.execute(() -> hostJob.complete("ran"));
            assertThat(hostJob.join()).isEqualTo("ran");
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void aJobOnTheHostsOnlyThreadMayWaitForAQuery() {
        ForkJoinPool pool = new ForkJoinPool(1);
        try (Engine engine = Engine.builder().pool(pool).build()) {
            startSpinning(engine, 1);
            CompletableFuture<Integer> rows = new CompletableFuture<>();

            pool.execute(() ->
                    rows.complete(engine.newTask(numbers(3)).start(2).toRows().size()));

            assertThat(rows.join()).isEqualTo(6);
        } finally {
            pool.shutdown();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPoolThatIsShutDownFailsItsTasks(boolean abruptly) {
        ForkJoinPool pool = new ForkJoinPool(1);
        try (Engine engine = Engine.builder().pool(pool).build()) {
            Task running = startSpinning(engine, 3);

            if (abruptly) {
                pool.shutdownNow();
            } else {
                pool.shutdown();
            }

            assertThat(running.completion().join()).isEqualTo(TaskState.FAILED);
            assertThat(running.error().orElseThrow().code()).isEqualTo(REJECTED);
            assertFails(REJECTED, engine.newTask(numbers(1)).start(1)::next);
        }
    }
}
