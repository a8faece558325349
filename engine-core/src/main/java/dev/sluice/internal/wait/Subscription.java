package dev.sluice.internal.wait;

import java.util.concurrent.CompletableFuture;

/**
 * A callback on a future that can be taken off again. Thread-safe.
 *
 * <p>A plain {@code whenComplete} stays on its future until that completes, so a table that never answers would keep
 * every task that ever waited for it. {@code anyOf} unlinks itself from the losing future, which is what is used here.
 */
public final class Subscription {
    private final CompletableFuture<Void> withdrawn = new CompletableFuture<>();

    /** Runs {@code callback} once, when the future completes in any way or this is withdrawn, whichever is first. */
    @SuppressWarnings("FutureReturnValueIgnored") // The subscriber reads the outcome from its own future.
    public void listen(CompletableFuture<?> future, Runnable callback) {
        CompletableFuture.anyOf(future, withdrawn).handle((value, failure) -> {
            callback.run();
            return null;
        });
    }

    /** May come before {@link #listen}, or race with it. */
    public void withdraw() {
        withdrawn.complete(null);
    }
}
