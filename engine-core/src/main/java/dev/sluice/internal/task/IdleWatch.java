package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.READER_TIMEOUT;
import static dev.sluice.error.ErrorCode.REJECTED;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sluice.error.SluiceException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Fails a task when one block has been first in its result buffer for too long. An empty buffer has no timer entry, so a
 * slow query is never blamed on its reader, and a task that has ended leaves none behind. Thread-safe.
 */
final class IdleWatch {
    private final ResultBuffer buffer;
    private final Duration timeout;
    private final ScheduledExecutorService timer;
    private final Consumer<SluiceException> fail;

    // Guarded by this.
    private long watched = ResultBuffer.EMPTY;
    private @Nullable Future<?> alarm;

    IdleWatch(ResultBuffer buffer, Duration timeout, ScheduledExecutorService timer, Consumer<SluiceException> fail) {
        this.buffer = buffer;
        this.timeout = timeout;
        this.timer = timer;
        this.fail = fail;
    }

    void start() {
        buffer.onChange(this::update);
        update();
    }

    private void update() {
        try {
            watchFirstBlock();
        } catch (RuntimeException e) {
            fail.accept(new SluiceException(REJECTED, "the timer refused to watch a reader", e));
        }
    }

    private synchronized void watchFirstBlock() {
        long first = buffer.firstBlockNumber();
        if (first == watched) {
            return;
        }
        watched = first;
        if (alarm != null) {
            alarm.cancel(false);
        }
        alarm = first == ResultBuffer.EMPTY
                ? null
                : timer.schedule(() -> expire(first), NANOSECONDS.convert(timeout), NANOSECONDS);
    }

    private void expire(long block) {
        if (buffer.firstBlockNumber() == block) {
            fail.accept(new SluiceException(
                    READER_TIMEOUT,
                    "results were waiting, and their reader took none for " + timeout.toMillis()
                            + " ms. Read or close them sooner, or raise readerTimeout."));
        }
    }
}
