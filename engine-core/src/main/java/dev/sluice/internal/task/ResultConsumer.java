package dev.sluice.internal.task;

import dev.sluice.batch.Batch;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The host's consumer as a subscriber that asks for one batch each time the consumer's future completes. Thread-safe. */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome is passed to the one future that the host holds.
final class ResultConsumer implements Flow.Subscriber<Batch> {
    private final Function<Batch, CompletableFuture<?>> consumer;
    private final ResultSubscription results;
    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private final CompletableFuture<Void> finished = new CompletableFuture<>();

    /** The end of the results, and the batch that is being consumed: success needs both, in either order. */
    private final AtomicInteger outstanding = new AtomicInteger(1);

    ResultConsumer(ResultReader reader, Executor executor, Function<Batch, CompletableFuture<?>> consumer) {
        this.consumer = consumer;
        this.results = new ResultSubscription(reader, executor, this);
    }

    CompletableFuture<Void> start() {
        done.whenComplete((ignored, failure) -> results.cancel());
        results.start();
        return done;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        subscription.request(1);
    }

    @Override
    public void onNext(Batch batch) {
        outstanding.incrementAndGet();
        Objects.requireNonNull(consumer.apply(batch), "the consumer returned null in place of a future")
                .whenComplete((ignored, failure) -> consumed(batch, failure));
    }

    @Override
    public void onError(Throwable error) {
        done.completeExceptionally(error);
    }

    @Override
    public void onComplete() {
        finished.complete(null);
        release();
    }

    private void consumed(Batch batch, @Nullable Throwable failure) {
        if (failure == null) {
            results.request(1);
            release();
            return;
        }
        batch.close();
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
        Throwable error = results.abort(cause != null ? cause : failure);
        // A subscriber that has been told of a clean end is told nothing more.
        finished.thenRun(() -> done.completeExceptionally(error));
    }

    private void release() {
        if (outstanding.decrementAndGet() == 0) {
            done.complete(null);
        }
    }
}
