package dev.sluice.internal.wait;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Gives outsiders their own copies of a future of the engine's, which must not fail. Thread-safe.
 *
 * <p>Completing a copy touches neither the original nor another copy. Unlike with {@link CompletableFuture#copy}, it also
 * takes the copy off the original, so waits that time out or are cancelled do not pile up.
 */
public final class Audience<T> {
    private final CompletableFuture<T> original;

    // Guarded by this.
    private final Set<CompletableFuture<T>> copies = new LinkedHashSet<>(4);

    @SuppressWarnings("FutureReturnValueIgnored") // Completing a copy does not throw.
    public Audience(CompletableFuture<T> original) {
        this.original = original;
        original.thenAccept(this::tell);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Forgetting does not throw.
    public CompletableFuture<T> copy() {
        CompletableFuture<T> copy = new CompletableFuture<>();
        if (admit(copy)) {
            copy.whenComplete((value, failure) -> forget(copy));
        } else {
            copy.complete(original.join());
        }
        return copy;
    }

    private synchronized boolean admit(CompletableFuture<T> copy) {
        return !original.isDone() && copies.add(copy);
    }

    @SuppressWarnings("CollectionUndefinedEquality") // Copies are plain futures, equal only to themselves.
    private synchronized void forget(CompletableFuture<T> copy) {
        copies.remove(copy);
    }

    private void tell(T value) {
        List<CompletableFuture<T>> waiting;
        synchronized (this) {
            waiting = List.copyOf(copies);
        }
        waiting.forEach(copy -> copy.complete(value));
    }
}
