package dev.sluice.internal.wait;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Gives outsiders their own copies of a future of the engine's, which must not fail. Thread-safe.
 *
 * <p>Completing a copy touches neither the original nor another copy. Unlike with {@link CompletableFuture#copy}, it also
 * takes the copy off the original, so waits that time out or are cancelled do not pile up.
 */
public final class Audience<T> {
    private final CompletableFuture<T> original;

    // Guarded by this. Made for the first copy, which most futures never get.
    private @Nullable Set<CompletableFuture<T>> copies;

    public Audience(CompletableFuture<T> original) {
        this.original = original;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Neither telling nor forgetting throws.
    public CompletableFuture<T> copy() {
        CompletableFuture<T> copy = new CompletableFuture<>();
        boolean first;
        Set<CompletableFuture<T>> waiting;
        synchronized (this) {
            if (original.isDone()) {
                return CompletableFuture.completedFuture(original.join());
            }
            first = copies == null;
            waiting = copies == null ? new LinkedHashSet<>(2) : copies;
            copies = waiting;
            waiting.add(copy);
        }
        copy.whenComplete((value, failure) -> forget(waiting, copy));
        if (first) {
            original.thenAccept(value -> listed(waiting).forEach(each -> each.complete(value)));
        }
        return copy;
    }

    @SuppressWarnings("CollectionUndefinedEquality") // Copies are plain futures, equal only to themselves.
    private synchronized void forget(Set<CompletableFuture<T>> waiting, CompletableFuture<T> copy) {
        waiting.remove(copy);
    }

    private synchronized List<CompletableFuture<T>> listed(Set<CompletableFuture<T>> waiting) {
        return List.copyOf(waiting);
    }
}
