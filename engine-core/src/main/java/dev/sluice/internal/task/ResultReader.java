package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.CANCELED;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.internal.vector.Block;
import dev.sluice.task.Poll;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a task's results, and in serial mode runs its drivers whenever there are none to read. Thread-safe.
 *
 * <p>It reports the end, good or bad, only once the task is complete: by then every error is known and the memory is free.
 */
final class ResultReader {
    private static final long FOR_EVER = Long.MAX_VALUE;

    private final FragmentTask task;
    private final Lifecycle lifecycle;
    private final ResultBuffer buffer;
    private final @Nullable CallerScheduler stepped;

    /** Given out again while it is pending, so that polling a blocked task piles up no futures. */
    private volatile Poll.@Nullable Blocked lastWait;

    ResultReader(FragmentTask task, Lifecycle lifecycle, ResultBuffer buffer, @Nullable CallerScheduler stepped) {
        this.task = task;
        this.lifecycle = lifecycle;
        this.buffer = buffer;
        this.stepped = stepped;
    }

    Poll poll() {
        task.checkOpen();
        return advance();
    }

    @Nullable
    Batch next() {
        task.checkOpen();
        return await();
    }

    /** Whether a batch or the outcome came in time. This runs no driver. */
    boolean awaitAnswer(Duration timeout) {
        if (Thread.currentThread().isInterrupted()) {
            task.cancel();
        }
        long start = System.nanoTime();
        long nanos = Math.max(0, TimeUnit.NANOSECONDS.convert(timeout));
        while (!isComplete() && !(lifecycle.isRunning() && buffer.firstBlockNumber() != ResultBuffer.EMPTY)) {
            long left = nanos - (System.nanoTime() - start);
            if (left <= 0) {
                return false;
            }
            waitFor(lifecycle.isRunning() ? buffer.whenReadable() : lifecycle.completion(), left);
        }
        return true;
    }

    void forEach(Consumer<Batch> action) {
        task.checkOpen();
        for (Batch next = await(); next != null; next = await()) {
            try (Batch batch = next) {
                action.accept(batch);
            } catch (Throwable e) {
                task.cancel();
                throw e;
            }
        }
    }

    List<List<@Nullable Object>> toRows() {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        forEach(batch -> rows.addAll(batch.toRows()));
        return rows;
    }

    void close() {
        buffer.abandon();
        task.close();
    }

    /** Fails the task if a batch is left waiting for this long. */
    void limitIdleTime(Duration timeout, ScheduledExecutorService timer, Executor closer) {
        new IdleWatch(buffer, timeout, timer, error -> task.funnel().expire(error, closer)).start();
    }

    FragmentTask task() {
        return task;
    }

    /** The next batch, if one is ready. This runs no driver. */
    @Nullable
    Batch takeWaiting() {
        Block block = lifecycle.isRunning() ? buffer.poll() : null;
        return block == null ? null : task.deliver(block);
    }

    /** Completes when a batch may be ready, or the task is complete. */
    CompletableFuture<?> whenWorthAsking() {
        return lifecycle.isRunning() ? buffer.whenReadable() : task.completion();
    }

    boolean isComplete() {
        return lifecycle.completion().isDone();
    }

    /** Why the reader of a complete task did not get every row, or null if it did. */
    @Nullable
    SluiceException failure() {
        SluiceException error = lifecycle.error();
        return error == null && buffer.lostRows()
                ? new SluiceException(USE_AFTER_CLOSE, "the results of " + task + " were closed before their end")
                : error;
    }

    private @Nullable Batch await() {
        Poll answer = advance();
        while (answer instanceof Poll.Blocked blocked) {
            waitFor(blocked.future(), FOR_EVER);
            answer = advance();
        }
        return answer instanceof Poll.Ready ready ? ready.batch() : null;
    }

    private Poll advance() {
        while (lifecycle.isRunning()) {
            if (Thread.currentThread().isInterrupted()) {
                task.cancel();
                break;
            }
            Batch batch = takeWaiting();
            if (batch != null) {
                return new Poll.Ready(batch);
            }
            if (stepped == null || !stepped.step()) {
                return blocked();
            }
        }
        return isComplete() ? outcome() : new Poll.Blocked(task.completion());
    }

    private Poll blocked() {
        if (stepped == null) {
            return new Poll.Blocked(buffer.whenReadable());
        }
        Poll.Blocked wait = lastWait;
        if (wait == null || wait.future().isDone()) {
            wait = new Poll.Blocked(CompletableFuture.anyOf(buffer.whenReadable(), stepped.whenReady()));
            lastWait = wait;
        }
        return wait;
    }

    private Poll outcome() {
        SluiceException error = failure();
        if (error != null) {
            throw error;
        }
        return new Poll.Done();
    }

    private void waitFor(CompletableFuture<?> future, long nanos) {
        try {
            if (nanos == FOR_EVER) {
                future.get();
            } else {
                future.get(nanos, TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException e) {
            task.cancel();
            Thread.currentThread().interrupt();
            throw new SluiceException(CANCELED, "the reader of " + task + " was interrupted");
        } catch (TimeoutException | ExecutionException | CancellationException askAgain) {
            // Only a poller that was handed the same future can fail it, and that is just an early wake-up.
        }
    }
}
