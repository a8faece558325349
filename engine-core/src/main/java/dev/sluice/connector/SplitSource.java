package dev.sluice.connector;

import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Lists a table's splits, as they are needed. The engine calls it from one thread at a time, has one request open at a
 * time, and closes it. No call may wait.
 */
@FunctionalInterface
public interface SplitSource extends AutoCloseable {
    /** Some more splits; an empty list means that there are no more. */
    CompletableFuture<List<Split>> next();

    /**
     * About how many splits it lists from first to last, if it can tell by now. Only a task's progress depends on it. Any
     * thread may ask at any time, even during {@link #close}, and it must not wait. What it throws is only logged.
     */
    default OptionalLong estimatedCount() {
        return OptionalLong.empty();
    }

    /**
     * Called once, at the end or when no more splits are wanted, perhaps with a request still open. Splits that are listed
     * after this returns are neither read nor {@linkplain Split#discard discarded}.
     */
    @Override
    default void close() {}

    /** Lists splits that are already known. */
    static SplitSource of(List<? extends Split> splits) {
        AtomicReference<List<Split>> unlisted = new AtomicReference<>(List.copyOf(splits));
        OptionalLong count = OptionalLong.of(splits.size());
        return new SplitSource() {
            @Override
            public CompletableFuture<List<Split>> next() {
                return CompletableFuture.completedFuture(unlisted.getAndUpdate(listed -> List.of()));
            }

            @Override
            public OptionalLong estimatedCount() {
                return count;
            }
        };
    }
}
