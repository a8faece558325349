package dev.sluice.control;

import static dev.sluice.control.Sources.awaitStates;
import static dev.sluice.control.Sources.spinning;
import static dev.sluice.error.ErrorCode.DEADLINE_EXCEEDED;
import static dev.sluice.error.ErrorCode.REJECTED;
import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.Nodes.source;
import static dev.sluice.fixture.TestEngine.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.fixture.Numbers;
import dev.sluice.internal.task.Defaults;
import dev.sluice.operator.BlockingReason;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.DriverState;
import dev.sluice.task.Poll;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DeadlineTest {
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private final HandTimer timer = new HandTimer();
    private final Engine engine = Engine.builder().threads(1).timer(timer).build();

    @AfterEach
    void noEntryOutlivesItsTask() {
        engine.close();
        assertThat(timer.pending()).isZero();
    }

    @Test
    void aBlockedTaskFailsWhenItsTimeIsUpAndNoSooner() {
        Task task = newTask(after(new CompletableFuture<>(), BlockingReason.SOURCE));
        Results results = task.start(1);
        awaitStates(task, DriverState.BLOCKED);

        timer.advance(LIMIT.minusNanos(1));
        assertThat(task.state()).isEqualTo(TaskState.RUNNING);
        timer.advance(Duration.ofNanos(1));

        assertThat(task.state()).isEqualTo(TaskState.FAILED);
        assertFails(DEADLINE_EXCEEDED, results::next).hasMessageContainingAll("task 1", "10000 ms");
    }

    @Test
    void aPausedTaskFails() {
        Task task = newTask(spinning(context -> {}));
        Results results = task.start(2);
        task.pause().join();

        timer.advance(LIMIT);

        assertFails(DEADLINE_EXCEEDED, results::next);
    }

    @Test
    void aSerialTaskFailsWhileItRuns() {
        assertFails(DEADLINE_EXCEEDED, newTask(spinning(context -> timer.advance(LIMIT)))::next);
    }

    @Test
    void aSerialTaskThatWaitsIsWoken() {
        Task task = newTask(after(new CompletableFuture<>(), BlockingReason.SOURCE));
        CompletableFuture<?> wait = ((Poll.Blocked) task.poll()).future();

        timer.advance(LIMIT);

        wait.join();
        assertFails(DEADLINE_EXCEEDED, task::next);
    }

    @Test
    void aDeadlineFiresWhileAnotherQueryHoldsEveryThread() {
        CompletableFuture<Void> held = new CompletableFuture<>();
        engine.newTask(spinning(context -> {
                    held.complete(null);
                    while (!context.isCancelled()) {
                        Thread.onSpinWait();
                    }
                }))
                .start(1);
        held.join();
        Results queued = newTask(numbers(1)).start(2);

        timer.advance(LIMIT);

        assertFails(DEADLINE_EXCEEDED, queued::next);
    }

    @Test
    void aDeadlineFiresWhileTheBlockingExecutorRunsNothing() {
        try (Engine stuck =
                Engine.builder().timer(timer).blockingExecutor(job -> {}).build()) {
            Task task = stuck.newTask(numbers(1), within(LIMIT));

            timer.advance(LIMIT);

            assertFails(DEADLINE_EXCEEDED, task::next);
        }
    }

    @Test
    void theTimersThreadClosesNoOperator() {
        CompletableFuture<Thread> closer = new CompletableFuture<>();
        Task task = newTask(source(context -> new Numbers(context, 1) {
            @Override
            public void close() {
                closer.complete(Thread.currentThread());
            }
        }));
        task.pause().join();
        task.start(1);

        timer.advance(LIMIT);

        assertThat(closer.join()).isNotSameAs(Thread.currentThread());
    }

    @Test
    void aTaskThatFinishesInTimeTakesItsEntryOffTheTimer() {
        Task task = newTask(numbers(3));
        assertThat(timer.pending()).isOne();

        assertThat(task.toRows()).hasSize(3);

        assertThat(timer.pending()).isZero();
    }

    @Test
    void aDeadlineThatHasPassedFailsTheTaskAtOnce() {
        assertFails(DEADLINE_EXCEEDED, engine.newTask(numbers(1), within(Duration.ofMillis(-1)))::next);
    }

    @Test
    void theEnginesOwnTimerKeepsTime() {
        try (Engine own = Engine.create()) {
            assertFails(DEADLINE_EXCEEDED, own.newTask(spinning(context -> {}), within(Duration.ofNanos(1)))::next);
        }
    }

    @Test
    void theDefaultTimerStartsOnDemandAndDropsCancelledEntries() {
        ScheduledThreadPoolExecutor real = (ScheduledThreadPoolExecutor) Defaults.timer();
        try (Engine timed = Engine.builder().timer(real).build()) {
            assertThat(timed.newTask(numbers(1)).toRows()).hasSize(1);
            assertThat(real.getPoolSize()).isZero();

            Task task = timed.newTask(numbers(1), within(ChronoUnit.FOREVER.getDuration()));
            assertThat(real.getQueue()).hasSize(1);
            task.close();
            assertThat(real.getQueue()).isEmpty();
        } finally {
            real.shutdown();
        }
    }

    @Test
    void aTimerThatRefusesTheDeadlineFailsTheTask() {
        ScheduledExecutorService stopped = Defaults.timer();
        stopped.shutdown();
        try (Engine timed = Engine.builder().timer(stopped).build()) {
            assertFails(REJECTED, timed.newTask(numbers(1), within(LIMIT))::next);
        }
    }

    private Task newTask(PlanNode plan) {
        return engine.newTask(plan, within(LIMIT));
    }

    private static TaskOptions within(Duration limit) {
        return TaskOptions.builder().deadline(limit).build().toBuilder().build();
    }
}
