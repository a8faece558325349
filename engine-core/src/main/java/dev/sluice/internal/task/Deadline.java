package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.DEADLINE_EXCEEDED;
import static dev.sluice.error.ErrorCode.REJECTED;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sluice.error.SluiceException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;

/** Fails a task when its time is up. The timer's thread decides that, and leaves the closing to another. */
final class Deadline {
    private Deadline() {}

    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling the entry does not throw.
    static void watch(FragmentTask task, Duration limit, ScheduledExecutorService timer, Executor closer) {
        if (limit.isNegative() || limit.isZero()) {
            task.funnel().expire(exceeded(task, limit), Runnable::run);
            return;
        }
        try {
            Future<?> entry = timer.schedule(
                    () -> task.funnel().expire(exceeded(task, limit), closer), NANOSECONDS.convert(limit), NANOSECONDS);
            task.stateChange().thenRun(() -> entry.cancel(false));
        } catch (RejectedExecutionException e) {
            task.funnel()
                    .expire(
                            new SluiceException(REJECTED, "the timer refused the deadline of " + task, e),
                            Runnable::run);
        }
    }

    private static SluiceException exceeded(FragmentTask task, Duration limit) {
        return new SluiceException(
                DEADLINE_EXCEEDED,
                task + " did not finish within its deadline of " + NANOSECONDS.convert(limit) / 1_000_000 + " ms");
    }
}
