package dev.sluice.control;

import static dev.sluice.control.Sources.acting;
import static dev.sluice.control.Sources.awaitStates;
import static dev.sluice.control.Sources.states;
import static dev.sluice.error.ErrorCode.CANCELED;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.source;
import static dev.sluice.fixture.TestEngine.assertFails;
import static dev.sluice.task.DriverState.ON_THREAD;
import static dev.sluice.task.DriverState.SUSPENDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fixture.Numbers;
import dev.sluice.fixture.TestEngine;
import dev.sluice.task.DriverState;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuspensionTest {
    @RegisterExtension
    final TestEngine engine = new TestEngine();

    private final AtomicReference<Task> self = new AtomicReference<>();

    /** Not a future, whose {@code join} would tell the pool by itself. */
    private final Semaphore release = new Semaphore(0);

    @Test
    void moreDriversThanThreadsCanBeSuspendedAtOnce() {
        CyclicBarrier all = new CyclicBarrier(7);
        Task task = engine.threaded(acting(3, context -> context.suspend(all::await)));

        assertThat(task.start(7).toRows()).hasSize(21);
    }

    @Test
    void anotherQueryRunsWhileEveryThreadIsSuspended() {
        Task waiting = engine.threaded(acting(1, context -> context.suspend(this::awaitRelease)));
        Results results = waiting.start(2);
        awaitStates(waiting, SUSPENDED, SUSPENDED);

        List<?> rows = engine.threaded(numbers(5)).start(2).toRows();
        release.release(2);

        assertThat(rows).hasSize(10);
        assertThat(results.toRows()).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void leavingDuringAPauseWaitsForTheResumeOrTheEnd(boolean cancel) {
        CompletableFuture<Thread> leaving = new CompletableFuture<>();
        CompletableFuture<Void> left = new CompletableFuture<>();
        self.set(engine.threaded(acting(1, context -> {
            context.suspend(() -> self.get().pause().get() && leaving.complete(Thread.currentThread()));
            left.complete(null);
        })));
        Results results = self.get().start(1);
        Thread thread = leaving.join();
        while (thread.getState() != Thread.State.WAITING && !left.isDone()) {
            Thread.onSpinWait();
        }
        assertThat(left).isNotDone();
        assertThat(states(self.get())).containsExactly(SUSPENDED);

        if (cancel) {
            self.get().cancel();
            assertFails(CANCELED, results::next);
        } else {
            self.get().resume();
            assertThat(results.toRows()).hasSize(1);
        }

        assertThat(left).isDone();
    }

    @Test
    void onlyTheOutermostOfNestedSuspensionsEndsIt() {
        List<DriverState> seen = new ArrayList<>();
        self.set(engine.threaded(acting(1, context -> {
            context.suspend(() -> {
                context.suspend(() -> self.get().pause().get());
                seen.addAll(states(self.get()));
                self.get().resume();
                return null;
            });
            seen.addAll(states(self.get()));
        })));

        assertThat(self.get().toRows()).hasSize(1);
        assertThat(seen).containsExactly(SUSPENDED, ON_THREAD);
    }

    @Test
    void aSuspendedDriverIsNotClosedUnderItsOwnStack() {
        List<String> calls = new CopyOnWriteArrayList<>();
        Task task = engine.threaded(
                acting(1, context -> context.suspend(this::awaitRelease)), (operator, method) -> calls.add(method));
        task.start(1);
        awaitStates(task, SUSPENDED);

        task.cancel();
        boolean closedEarly = calls.contains("close") || task.completion().isDone();
        release.release();

        assertThat(closedEarly).isFalse();
        assertThat(task.completion().join()).isEqualTo(TaskState.CANCELED);
    }

    @Test
    void theCancellationSignalEndsASuspendedWait() {
        Task task = engine.threaded(acting(
                1, context -> context.suspend(() -> context.whenCancelled().get())));
        task.start(3);
        awaitStates(task, SUSPENDED, SUSPENDED, SUSPENDED);

        task.close();

        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
    }

    @Test
    void theEndOfTheTaskEndsASuspendedWaitForASignal() {
        Object guard = new Object();
        Task task = engine.threaded(acting(1, context -> {
            CompletableFuture<Void> fired;
            synchronized (guard) {
                fired = context.newSignal(guard).next();
            }
            context.suspend(fired::get);
        }));
        task.start(1);
        awaitStates(task, SUSPENDED);

        task.close();

        assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
    }

    @Test
    void aCheckedExceptionFailsTheTaskAsItsCause() {
        IOException cause = new IOException("the disk is gone");
        Task task = engine.threaded(acting(
                1,
                context -> context.suspend(() -> {
                    throw cause;
                })));

        assertFails(SOURCE_FAILED, task.start(1)::next).hasRootCause(cause);
    }

    @Test
    void anOperatorMaySuspendWhileItIsMadeOrClosed() {
        List<String> answers = new CopyOnWriteArrayList<>();
        Task task = engine.threaded(source(context -> {
            answers.add(context.task().suspend(() -> "made"));
            return new Numbers(context, 1) {
                @Override
                public void close() {
                    answers.add(context.task().suspend(() -> "closed"));
                }
            };
        }));

        assertThat(task.start(1).toRows()).hasSize(1);
        assertThat(answers).containsExactly("made", "closed");
        assertThat(states(task)).containsExactly(DriverState.TERMINATED);
    }

    @Test
    void anInterruptReachesASerialReaderThatWaitsToLeaveDuringAPause() {
        self.set(engine.threaded(acting(
                1,
                context -> context.suspend(() -> {
                    self.get().pause().get();
                    Thread.currentThread().interrupt();
                    return null;
                }))));

        assertFails(CANCELED, self.get()::next);
        assertThat(Thread.interrupted()).isTrue();
    }

    private boolean awaitRelease() throws InterruptedException {
        release.acquire();
        return true;
    }
}
