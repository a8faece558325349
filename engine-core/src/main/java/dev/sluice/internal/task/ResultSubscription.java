package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.ABORTED;
import static dev.sluice.error.ErrorCode.REJECTED;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.wait.EngineWork;
import dev.sluice.internal.wait.SerialLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pushes a task's results to a subscriber as it asks for them. Thread-safe.
 *
 * <p>Whatever happens (a request, a new batch, the task's completion) only wakes the loop, whose steps make every call to the
 * subscriber. So calls never overlap or nest. A batch leaves the buffer only to be delivered at once, so the funnel closes
 * all that are not.
 */
final class ResultSubscription implements Flow.Subscription {
    private static final Logger LOG = LoggerFactory.getLogger(ResultSubscription.class);

    private final ResultReader reader;
    private final SerialLoop loop;
    private final AtomicLong demand = new AtomicLong();

    /** The reader's own failure. The task may not know it, having finished when its last batch was taken. */
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    /** Null once it has cancelled or been told of the end. */
    private volatile Flow.@Nullable Subscriber<? super Batch> subscriber;

    // Used by the loop alone.
    private boolean greeted;
    private @Nullable CompletableFuture<?> awaited;

    ResultSubscription(ResultReader reader, Executor executor, Flow.Subscriber<? super Batch> subscriber) {
        this.reader = reader;
        this.subscriber = subscriber;
        this.loop = new SerialLoop(executor, this::step, this::rejected);
    }

    void start() {
        loop.wakeAfter(reader.task().completion());
        loop.wake();
    }

    @Override
    public void request(long count) {
        if (subscriber == null) {
            return;
        }
        if (count > 0) {
            demand.accumulateAndGet(count, (open, more) -> open + more < 0 ? Long.MAX_VALUE : open + more);
        } else {
            IllegalArgumentException refusal =
                    new IllegalArgumentException("Reactive Streams rule 3.9 wants a positive request, not " + count);
            failure.compareAndSet(null, refusal);
            reader.task().abort(refusal);
        }
        loop.wake();
    }

    @Override
    public void cancel() {
        subscriber = null;
        reader.task().cancel();
    }

    /** Aborts the task because its reader failed, and returns the error that the reader is to see. */
    SluiceException abort(Throwable cause) {
        SluiceException error = new SluiceException(ABORTED, "the reader of " + reader.task() + " failed", cause);
        failure.compareAndSet(null, error);
        reader.task().abort(cause);
        return error;
    }

    private void rejected(Throwable cause) {
        SluiceException error =
                new SluiceException(REJECTED, "the executor refused to run the reader of " + reader.task(), cause);
        failure.compareAndSet(null, error);
        reader.task().funnel().fail(error);
    }

    /** Makes at most one call to the subscriber, and returns whether another may be due. */
    private boolean step() {
        Flow.Subscriber<? super Batch> target = subscriber;
        if (target == null) {
            return false;
        }
        // A subscriber that closes its task must not wait: the task may need this very thread to complete.
        try (EngineWork ignored = EngineWork.enter()) {
            if (!greeted) {
                greeted = true;
                target.onSubscribe(this);
                return true;
            }
            if (reader.isComplete()) {
                subscriber = null;
                signalEnd(target);
                return false;
            }
            return demand.get() > 0 && deliverNext(target);
        } catch (Throwable e) {
            abort(e);
            return true;
        }
    }

    private boolean deliverNext(Flow.Subscriber<? super Batch> target) {
        Batch batch = reader.takeWaiting();
        if (batch == null) {
            awaitBatch();
            return false;
        }
        demand.decrementAndGet();
        try {
            target.onNext(batch);
        } catch (Throwable e) {
            batch.close();
            throw e;
        }
        return true;
    }

    private void awaitBatch() {
        if (awaited == null || awaited.isDone()) {
            awaited = reader.whenWorthAsking();
            loop.wakeAfter(awaited);
        }
    }

    private void signalEnd(Flow.Subscriber<?> target) {
        RuntimeException own = failure.get();
        RuntimeException error = own != null ? own : reader.failure();
        try {
            if (error == null) {
                target.onComplete();
            } else {
                target.onError(error);
            }
        } catch (Throwable e) {
            LOG.warn("The subscriber of {} threw when it was told of the end", reader.task(), e);
        }
    }
}
