package dev.sluice.task;

import static dev.sluice.error.ErrorCode.CANCELED;
import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static dev.sluice.error.ErrorCode.OPERATOR_FAILED;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static dev.sluice.fixture.Nodes.endless;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.source;
import static dev.sluice.fixture.TestEngine.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.Batch;
import dev.sluice.fixture.Nodes;
import dev.sluice.fixture.Numbers;
import dev.sluice.fixture.Recorder;
import dev.sluice.fixture.TestEngine;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every kind of reader has in common, on real threads. */
class ReadersTest {
    private static final Executor HOST = ForkJoinPool.commonPool();

    @RegisterExtension
    final TestEngine engine = new TestEngine();

    enum Kind {
        PULL,
        CONSUMER,
        CONSUMER_ON_THE_SPOT,
        PUBLISHER,
        ARROW;

        /** Returns at a clean end, and throws any other. */
        void read(Results results, LongConsumer action) throws Throwable {
            try {
                switch (this) {
                    case PULL -> results.forEach(batch -> action.accept(batch.getLong(0, 0)));
                    case CONSUMER -> consume(results, HOST, action);
                    case CONSUMER_ON_THE_SPOT -> consume(results, Runnable::run, action);
                    case PUBLISHER -> {
                        Recorder subscriber = new Recorder(Long.MAX_VALUE, action);
                        results.toPublisher(HOST).subscribe(subscriber);
                        subscriber.end.join();
                    }
                    case ARROW -> readArrow(results, action);
                }
            } catch (CompletionException e) {
                throw e.getCause();
            }
        }

        private static void consume(Results results, Executor executor, LongConsumer action) {
            results.consume(executor, batch -> {
                        try (batch) {
                            action.accept(batch.getLong(0, 0));
                        }
                        return CompletableFuture.completedFuture(null);
                    })
                    .join();
        }

        private static void readArrow(Results results, LongConsumer action) throws IOException {
            try (BufferAllocator allocator = new RootAllocator();
                    ArrowReader reader = results.toArrowReader(allocator)) {
                while (reader.loadNextBatch()) {
                    action.accept(((BigIntVector) reader.getVectorSchemaRoot().getVector(0)).get(0));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyRowComesOnceAndInOrder(Kind kind) throws Throwable {
        Task task = engine.threaded(numbers(5_000));
        List<Long> seen = new ArrayList<>();

        kind.read(task.start(1), seen::add);

        assertThat(seen).isEqualTo(LongStream.range(0, 5_000).boxed().toList());
        assertThat(task.completion()).isCompletedWithValue(TaskState.FINISHED);
    }

    @ParameterizedTest
    @EnumSource
    void aProducerThatFailsAfterSomeBatchesNeverLooksLikeTheEnd(Kind kind) {
        CompletableFuture<Void> threeRead = new CompletableFuture<>();
        RuntimeException broken = new IllegalStateException("broken");
        Task task = engine.threaded(source(context -> new Numbers(context, 10) {
            @Override
            public Blocked isBlocked() {
                return given < 3 || threeRead.isDone() ? null : Blocked.of(BlockingReason.SOURCE, threeRead);
            }

            @Override
            public Batch getOutput() {
                if (given == 3) {
                    throw broken;
                }
                return super.getOutput();
            }
        }));

        assertFails(
                        OPERATOR_FAILED,
                        () -> kind.read(task.start(1), value -> {
                            if (value == 2) {
                                threeRead.complete(null);
                            }
                        }))
                .hasCause(broken);

        assertThat(engine.usedBytes()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aCallbackMayCancelItsTaskTwice(Kind kind) {
        Task task = engine.threaded(endless());

        assertFails(
                CANCELED,
                () -> kind.read(task.start(2), value -> {
                    task.cancel();
                    task.cancel();
                }));

        assertThat(engine.usedBytes()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void aCallbackMayCloseItsResultsAndItsTask(Kind kind) {
        Task task = engine.threaded(endless());
        Results results = task.start(2);

        assertFails(
                kind == Kind.ARROW ? USE_AFTER_CLOSE : CANCELED,
                () -> kind.read(results, value -> {
                    results.close();
                    task.close();
                }));

        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
        assertThat(engine.usedBytes()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void rowsDiscardedByAFinishedTaskAreNoCleanEnd(Kind kind) {
        Task task = engine.stepped(numbers(3));
        Results results = task.start(1);
        engine.runUntilIdle();

        assertFails(USE_AFTER_CLOSE, () -> kind.read(results, value -> results.close()));

        assertThat(task.state()).isEqualTo(TaskState.FINISHED);
    }

    @ParameterizedTest
    @EnumSource
    void aSecondReaderIsRefused(Kind second) {
        Task task = engine.stepped(Nodes.numbers(1));
        Results results = task.start(1);
        results.toPublisher(HOST);

        assertFails(INVALID_STATE, () -> second.read(results, value -> {})).hasMessageContaining("by a publisher");

        assertThat(task.state()).isEqualTo(TaskState.RUNNING);
    }
}
