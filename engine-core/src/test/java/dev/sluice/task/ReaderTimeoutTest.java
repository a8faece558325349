package dev.sluice.task;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.READER_TIMEOUT;
import static dev.sluice.error.ErrorCode.REJECTED;
import static dev.sluice.fixture.Nodes.after;
import static dev.sluice.fixture.Nodes.numbers;
import static dev.sluice.fixture.TestEngine.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.fixture.Recorder;
import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.operator.BlockingReason;
import dev.sluice.plan.PlanNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReaderTimeoutTest {
    /** It gets no thread, so an entry runs only when the test says that its time has come. */
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, job -> null);

    private final CallerScheduler drivers = new CallerScheduler();
    private final Engine engine = Engine.builder().timer(timer).build();

    @BeforeEach
    void removeCancelledEntries() {
        timer.setRemoveOnCancelPolicy(true);
    }

    @AfterEach
    void nothingIsLeft() {
        engine.close();
        assertThat(timer.getQueue()).isEmpty();
    }

    @Test
    void aReaderThatLeavesResultsWaitingLosesItsTask() {
        Task task = newTask(numbers(3));
        Results results = start(task);
        results.next().close();
        assertThat(((Delayed) timer.getQueue().element()).getDelay(TimeUnit.HOURS))
                .isBetween(23L, 24L);

        passTheTimeout();

        assertThat(task.completion().join()).isEqualTo(TaskState.FAILED);
        assertThat(engine.memory().usedBytes()).isZero();
        assertFails(READER_TIMEOUT, results::next).hasMessageContaining("86400000 ms");
    }

    @Test
    void theTimersThreadRunsNoCallback() {
        Task task = newTask(numbers(3));
        start(task);
        CompletableFuture<Thread> caller = new CompletableFuture<>();
        task.onError(error -> caller.complete(Thread.currentThread()));

        passTheTimeout();

        assertThat(caller.join()).isNotSameAs(Thread.currentThread());
    }

    @Test
    void eachReadStartsTheTimeAgain() {
        Results results = start(newTask(numbers(3)));
        for (int read = 0; read < 3; read++) {
            Runnable overtaken = timer.getQueue().element();
            results.next().close();
            assertThat(timer.getQueue()).doesNotContain(overtaken);
            overtaken.run();
        }

        assertThat(results.next()).isNull();
    }

    @Test
    void aSlowQueryIsNotBlamedOnItsReader() {
        CompletableFuture<Void> io = new CompletableFuture<>();
        Task task = newTask(after(io, BlockingReason.SOURCE));
        Results results = start(task);

        passTheTimeout();
        io.complete(null);

        assertThat(results.toRows()).hasSize(1);
    }

    @Test
    void aSubscriberThatStopsAskingIsTold() {
        Recorder subscriber = new Recorder(1, value -> {});
        start(newTask(numbers(3))).toPublisher(Runnable::run).subscribe(subscriber);

        passTheTimeout();

        assertThat(subscriber.end.handle((value, error) -> error).join()).hasMessageStartingWith("READER_TIMEOUT");
    }

    @Test
    void cancellingTakesTheEntryOffTheTimer() {
        Task task = newTask(numbers(3));
        start(task);
        assertThat(timer.getQueue()).hasSize(1);

        task.cancel();

        assertThat(timer.getQueue()).isEmpty();
    }

    @Test
    void aTimerThatRefusesFailsTheTask() {
        timer.shutdown();

        assertFails(REJECTED, start(newTask(numbers(3)))::next);
    }

    @Test
    void theTimeoutMustBePositive() {
        assertFails(INVALID_ARGUMENT, () -> TaskOptions.builder().readerTimeout(Duration.ZERO));
    }

    private Task newTask(PlanNode plan) {
        TaskHooks stepped = new TaskHooks() {
            @Override
            public CallerScheduler scheduler() {
                return drivers;
            }
        };
        TaskOptions options =
                TaskOptions.builder().readerTimeout(Duration.ofDays(1)).build();
        return engine.newTask(
                plan, options.toBuilder().attribute(TaskHooks.class, stepped).build());
    }

    private Results start(Task task) {
        Results results = task.start(1);
        while (drivers.step()) {}
        return results;
    }

    private void passTheTimeout() {
        for (Runnable entry : List.copyOf(timer.getQueue())) {
            timer.remove(entry);
            entry.run();
        }
    }
}
