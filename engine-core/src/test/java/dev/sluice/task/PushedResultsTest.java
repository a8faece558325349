package dev.sluice.task;

import static dev.sluice.error.ErrorCode.ABORTED;
import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static dev.sluice.error.ErrorCode.REJECTED;
import static dev.sluice.fixture.Nodes.endless;
import static dev.sluice.fixture.Nodes.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.fixture.Recorder;
import dev.sluice.fixture.TestEngine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The consumer and the publisher, with the drivers and the host's executor both stepped by hand. */
class PushedResultsTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final Queue<Runnable> host = new ArrayDeque<>();
    private final List<Long> seen = new ArrayList<>();
    private final RuntimeException broken = new IllegalStateException("broken");

    @Test
    void aConsumerGetsNoMoreUntilItsFutureCompletes() {
        Task task = oneBatchAhead();
        Queue<CompletableFuture<Void>> wantsMore = new ArrayDeque<>();
        CompletableFuture<Void> done = task.start(1).consume(host::add, batch -> {
            try (batch) {
                seen.add(batch.getLong(0, 0));
            }
            CompletableFuture<Void> future = new CompletableFuture<>();
            wantsMore.add(future);
            return future;
        });
        settle();
        assertThat(seen).containsExactly(0L);
        assertThat(task.stats().blockedDrivers()).isOne();

        wantsMore.remove().complete(null);
        assertThat(seen).as("before the host's executor has run").containsExactly(0L);
        settle();
        assertThat(seen).containsExactly(0L, 1L);

        done.cancel(false);
        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
        assertThat(engine.usedBytes()).isZero();
    }

    @Test
    void consumingEndsAfterTheConsumersLastFuture() {
        CompletableFuture<Void> written = new CompletableFuture<>();
        Task task = engine.stepped(numbers(1));
        CompletableFuture<Void> done = task.start(1).consume(host::add, batch -> {
            batch.close();
            return written;
        });
        settle();
        assertThat(task.state()).isEqualTo(TaskState.FINISHED);
        assertThat(done).isNotDone();

        written.complete(null);

        assertThat(done).isCompleted();
    }

    @Test
    void aConsumersFailedFutureAbortsTheTaskAndClosesItsBatch() {
        Task task = oneBatchAhead();
        CompletableFuture<Void> done =
                task.start(1).consume(host::add, batch -> CompletableFuture.runAsync(this::fail, host::add));

        settle();

        assertThat(errorOf(done, ABORTED)).hasCause(broken);
        assertThat(task.error().orElseThrow()).hasCause(broken);
        assertThat(engine.usedBytes()).isZero();
    }

    @Test
    void aConsumerThatFailsAfterTheTaskFinishedStillFails() {
        CompletableFuture<Void> written = new CompletableFuture<>();
        CompletableFuture<Void> done = engine.stepped(numbers(1)).start(1).consume(host::add, batch -> written);
        settle();

        written.completeExceptionally(broken);

        assertThat(errorOf(done, ABORTED)).hasCause(broken);
    }

    @Test
    void aConsumerThatReturnsNullAbortsTheTask() {
        CompletableFuture<Void> done = oneBatchAhead().start(1).consume(host::add, batch -> null);

        settle();

        assertThat(errorOf(done, ABORTED)).hasMessageContaining("returned null");
    }

    @Test
    void aSubscriberIsCalledOnlyOnTheExecutorAndOnlyForWhatItAsked() {
        Task task = oneBatchAhead();
        Recorder subscriber = new Recorder(2, seen::add);
        task.start(1).toPublisher(host::add).subscribe(subscriber);
        engine.runUntilIdle();
        assertThat(subscriber.subscription).isNull();
        settle();
        assertThat(seen).containsExactly(0L, 1L);

        subscriber.subscription.request(1);
        assertThat(seen).hasSize(2);
        settle();
        assertThat(seen).containsExactly(0L, 1L, 2L);

        subscriber.subscription.cancel();
        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
        assertThat(engine.usedBytes()).isZero();
        settle();
        assertThat(subscriber.end).isNotDone();
    }

    @Test
    void aSubscriberThatThrowsAbortsTheTask() {
        Task task = oneBatchAhead();
        Recorder subscriber = new Recorder(5, value -> fail());
        task.start(1).toPublisher(host::add).subscribe(subscriber);

        settle();

        assertThat(errorOf(subscriber.end, ABORTED)).hasCause(broken);
        assertThat(task.state()).isEqualTo(TaskState.ABORTED);
        assertThat(task.error().orElseThrow()).hasCause(broken);
    }

    @Test
    void aSubscriberThatThrowsAtTheLastBatchSeesNoCleanEnd() {
        Recorder subscriber = new Recorder(5, value -> fail());
        Results results = engine.stepped(numbers(1)).start(1);
        engine.runUntilIdle();

        results.toPublisher(Runnable::run).subscribe(subscriber);

        assertThat(errorOf(subscriber.end, ABORTED)).hasCause(broken);
    }

    @Test
    void anExecutorThatStopsTakingWorkFailsTheTaskAndTheSubscriberIsTold() {
        RejectedExecutionException refusal = new RejectedExecutionException("shut down");
        AtomicBoolean open = new AtomicBoolean(true);
        Task task = oneBatchAhead();
        Recorder subscriber = new Recorder(1, seen::add);
        task.start(1)
                .toPublisher(job -> {
                    if (!open.get()) {
                        throw refusal;
                    }
                    host.add(job);
                })
                .subscribe(subscriber);
        settle();

        open.set(false);
        subscriber.subscription.request(1);

        assertThat(seen).containsExactly(0L);
        assertThat(errorOf(subscriber.end, REJECTED)).hasCause(refusal);
        assertThat(task.completion()).isCompletedWithValue(TaskState.FAILED);
    }

    @Test
    void aSecondSubscriberGetsAnErrorAndTheFirstEveryRow() {
        var publisher = engine.stepped(numbers(2)).start(1).toPublisher(host::add);
        Recorder first = new Recorder(5, seen::add);
        Recorder second = new Recorder(5, seen::add);
        publisher.subscribe(first);
        publisher.subscribe(second);

        settle();

        assertThat(errorOf(second.end, INVALID_STATE)).hasMessageContaining("already have a subscriber");
        assertThat(first.end).isCompleted();
        assertThat(seen).containsExactly(0L, 1L);
    }

    @Test
    void aFullBufferDoesNotKeepTheHostsOtherJobsWaiting() {
        Results results = engine.stepped(numbers(1_000)).start(1);
        engine.runUntilIdle();
        results.toPublisher(host::add).subscribe(new Recorder(Long.MAX_VALUE, seen::add));
        host.add(() -> seen.add(-1L));

        settle();

        assertThat(seen).hasSize(1_001);
        assertThat(seen.indexOf(-1L)).isBetween(1, 16);
    }

    @Test
    void anExecutorThatRunsOnTheSpotDoesNotDeepenTheStack() {
        Results results = engine.stepped(numbers(200)).start(1);
        engine.runUntilIdle();

        results.toPublisher(Runnable::run)
                .subscribe(new Recorder(
                        Long.MAX_VALUE,
                        value -> seen.add(StackWalker.getInstance().walk(frames -> frames.count()))));

        assertThat(seen).hasSize(200).containsOnly(seen.get(0));
    }

    private Task oneBatchAhead() {
        return engine.stepped(endless(), TaskOptions.builder().resultBufferBytes(1));
    }

    private void fail() {
        throw broken;
    }

    private void settle() {
        while (engine.runUntilIdle() > 0 || !host.isEmpty()) {
            while (!host.isEmpty()) {
                host.remove().run();
            }
        }
    }

    private static SluiceException errorOf(CompletableFuture<?> future, ErrorCode code) {
        assertThat(future).isCompletedExceptionally();
        SluiceException error =
                (SluiceException) future.handle((value, failure) -> failure).join();
        assertThat(error.code()).isEqualTo(code);
        return error;
    }
}
