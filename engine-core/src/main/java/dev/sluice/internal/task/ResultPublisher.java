package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.INVALID_STATE;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;

/** Gives a task's results to its first subscriber, and an error to any other. Thread-safe. */
final class ResultPublisher implements Flow.Publisher<Batch> {
    private static final Flow.Subscription REFUSED = new Flow.Subscription() {
        @Override
        public void request(long count) {}

        @Override
        public void cancel() {}
    };

    private final ResultReader reader;
    private final Executor executor;
    private final AtomicBoolean subscribed = new AtomicBoolean();

    ResultPublisher(ResultReader reader, Executor executor) {
        this.reader = reader;
        this.executor = executor;
    }

    @Override
    public void subscribe(Flow.Subscriber<? super Batch> subscriber) {
        Objects.requireNonNull(subscriber, "subscriber");
        if (!subscribed.getAndSet(true)) {
            new ResultSubscription(reader, executor, subscriber).start();
            return;
        }
        try {
            executor.execute(() -> refuse(subscriber));
        } catch (RejectedExecutionException e) {
            refuse(subscriber);
        }
    }

    private void refuse(Flow.Subscriber<?> subscriber) {
        subscriber.onSubscribe(REFUSED);
        subscriber.onError(
                new SluiceException(INVALID_STATE, "the results of " + reader.task() + " already have a subscriber"));
    }
}
