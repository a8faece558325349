package dev.sluice.task;

import static dev.sluice.error.ErrorCode.ABORTED;
import static dev.sluice.error.ErrorCode.CANCELED;
import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.endless;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.step;
import static dev.sluice.fixture.TestEngine.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.fixture.Relay;
import dev.sluice.fixture.TestEngine;
import dev.sluice.operator.BlockingReason;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CancelTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final AtomicReference<Task> self = new AtomicReference<>();

    @Test
    void aTaskCancelledBeforeItsStartMakesNoOperator() {
        List<String> calls = new ArrayList<>();
        Task task = engine.stepped(endless(), (operator, method) -> calls.add(method));

        task.cancel();

        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
        assertFails(CANCELED, task.start(2)::next);
        assertThat(calls).isEmpty();
    }

    @Test
    void cancelDuringDriverCreationClosesTheOperatorsWithoutRunningThem() {
        Set<String> calls = new HashSet<>();
        self.set(engine.stepped(endless(), (operator, method) -> {
            calls.add(method);
            self.get().cancel();
            assertThat(self.get().completion()).isNotDone();
        }));

        self.get().start(3);

        assertThat(self.get().completion()).isCompletedWithValue(TaskState.CANCELED);
        assertThat(self.get().error().orElseThrow()).hasNoSuppressedExceptions();
        assertThat(calls).containsOnly("create", "close");
    }

    @Test
    void aDriverCancelledInTheQueueNeverRuns() {
        Set<String> calls = new HashSet<>();
        Task task = engine.stepped(endless(), (operator, method) -> calls.add(method));
        task.start(2);

        task.cancel();

        assertThat(task.completion()).isDone();
        engine.runUntilIdle();
        assertThat(calls).containsOnly("create", "close");
    }

    @ParameterizedTest
    @EnumSource(BlockingReason.class)
    void cancelClosesABlockedDriverAndALateWakeUpIsIgnored(BlockingReason reason) {
        CompletableFuture<Void> late = new CompletableFuture<>();
        Task task = engine.stepped(after(late, reason));
        task.start(2);
        engine.runUntilIdle();
        assertThat(task.stats().blockedDrivers()).isEqualTo(2);

        task.cancel();

        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
        late.complete(null);
        assertThat(engine.runUntilIdle()).isZero();
    }

    @Test
    void cancelDiscardsUnreadResults() {
        Task task = engine.stepped(numbers(5));
        Results results = task.start(1);
        engine.runUntilIdle();
        assertThat(engine.usedBytes()).isPositive();

        task.cancel();

        assertThat(engine.usedBytes()).isZero();
        assertFails(CANCELED, results::next);
    }

    @Test
    void aFutureThatNeverCompletesKeepsNoEndedTaskAlive() {
        CompletableFuture<Void> never = new CompletableFuture<>();
        WeakReference<Task> ended = blockAndClose(never);

        for (int i = 0; i < 20 && ended.get() != null; i++) {
            System.gc();
        }

        assertThat(ended.get()).isNull();
        assertThat(never.getNumberOfDependents()).isZero();
    }

    private WeakReference<Task> blockAndClose(CompletableFuture<Void> future) {
        try (Task task = engine.engine().newTask(after(future, BlockingReason.SOURCE))) {
            assertThat(task.poll()).isInstanceOf(Poll.Blocked.class);
            assertThat(future.getNumberOfDependents()).isOne();
            return new WeakReference<>(task);
        }
    }

    @Test
    void completionWaitsForADriverInsideACallAndFindsThePoolEmpty() {
        CompletableFuture<Void> inside = new CompletableFuture<>();
        CompletableFuture<Void> release = new CompletableFuture<>();
        Task task = engine.threaded(step(endless(), context -> new Relay()), (operator, method) -> {
            if (operator.equals("Output") && method.equals("addInput")) {
                inside.complete(null);
                release.join();
            }
        });
        CompletableFuture<Long> heldAtCompletion = task.completion().thenApply(state -> engine.usedBytes());
        task.start(1);
        inside.join();

        task.cancel();
        TaskState state = task.state();
        boolean completedEarly = heldAtCompletion.isDone();
        long heldMeanwhile = engine.usedBytes();
        release.complete(null);

        assertThat(state).isEqualTo(TaskState.CANCELED);
        assertThat(completedEarly).isFalse();
        assertThat(heldMeanwhile).isPositive();
        assertThat(heldAtCompletion.join()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"create", "initialize", "getOutput", "addInput", "close"})
    void anOperatorMayCloseItsOwnTask(String during) {
        self.set(engine.threaded(numbers(3), (operator, method) -> {
            if (method.equals(during)) {
                self.get().close();
            }
        }));

        self.get().start(2);

        assertThat(self.get().completion().join()).isEqualTo(TaskState.CANCELED);
    }

    @Test
    void closingFromTheCompletionCallbackLosesNoRow() {
        Task task = engine.threaded(numbers(100));
        CompletableFuture<Void> closed = task.completion().thenRun(task::close);

        assertThat(task.start(2).toRows()).hasSize(200);

        closed.join();
        assertThat(task.state()).isEqualTo(TaskState.FINISHED);
    }

    @Test
    void closingFromThePollCallbackDuringCancelDoesNotWaitForItself() {
        Task task = engine.threaded(after(new CompletableFuture<>(), BlockingReason.SOURCE));
        CompletableFuture<Void> closed = ((Poll.Blocked) task.poll()).future().thenRun(task::close);

        task.cancel();

        assertThat(closed).isCompleted();
        assertThat(task.completion()).isDone();
    }

    @Test
    void twoThreadsMayEndARunningTaskAtOnce() throws Exception {
        ExecutorService other = Executors.newSingleThreadExecutor();
        try {
            for (int round = 0; round < 200; round++) {
                Task task = engine.threaded(endless());
                task.start(3).next().close();
                CyclicBarrier together = new CyclicBarrier(2);
                var aborted = other.submit(() -> {
                    together.await();
                    task.abort(new IOException("the host gave up"));
                    task.close();
                    return task.completion().getNow(null);
                });

                together.await();
                task.close();
                task.close();

                assertThat(engine.usedBytes()).isZero();
                assertThat(aborted.get()).isEqualTo(task.state()).isIn(TaskState.CANCELED, TaskState.ABORTED);
            }
        } finally {
            other.shutdown();
        }
    }

    @Test
    void theFirstOutcomeWins() {
        IOException cause = new IOException("the client left");
        Task task = engine.threaded(endless());

        task.abort(cause);
        task.cancel();

        assertThat(task.state()).isEqualTo(TaskState.ABORTED);
        assertFails(ABORTED, task::next).hasCause(cause);
    }

    @Test
    void aConsumerThatThrowsCancelsTheTask() {
        Task task = engine.threaded(endless());
        IllegalStateException thrown = new IllegalStateException();

        assertThatThrownBy(() -> task.forEach(batch -> {
                    throw thrown;
                }))
                .isSameAs(thrown);

        assertThat(task.state()).isEqualTo(TaskState.CANCELED);
    }

    @Test
    void anInterruptCancelsTheTaskAndStaysSet() {
        Task task = engine.threaded(after(new CompletableFuture<>(), BlockingReason.SOURCE));
        Results results = task.start(1);

        Thread.currentThread().interrupt();
        assertFails(CANCELED, results::next);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(task.state()).isEqualTo(TaskState.CANCELED);
    }

    @Test
    void anInterruptIsNoticedByAReaderThatNeverHasToWait() {
        Task task = engine.stepped(numbers(5));
        Results results = task.start(1);
        engine.runUntilIdle();

        Thread.currentThread().interrupt();
        assertFails(CANCELED, results::next);

        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void anInterruptIsNoticedByAReaderThatOnlyAsksWhetherItWouldWait() {
        Task task = engine.stepped(numbers(5));
        Results results = task.start(1);

        Thread.currentThread().interrupt();
        boolean answered = results.await(Duration.ZERO);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(answered).isTrue();
        assertFails(CANCELED, results::next);
    }

    @Test
    void aUserCannotCompleteTheTask() {
        Task task = engine.threaded(numbers(1));

        task.completion().complete(TaskState.FAILED);

        assertThat(task.completion()).isNotDone();
        assertThat(task.toRows()).hasSize(1);
        assertThat(task.completion()).isCompletedWithValue(TaskState.FINISHED);
    }
}
