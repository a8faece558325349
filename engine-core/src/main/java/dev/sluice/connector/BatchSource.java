package dev.sluice.connector;

import dev.sluice.batch.Batch;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads one split. A driver makes every call, from one thread at a time, and closes it. No call may wait. */
public interface BatchSource extends AutoCloseable {
    /** A future that completes when {@link #next} is worth calling, or null if it is now. */
    default @Nullable CompletableFuture<?> isBlocked() {
        return null;
    }

    /**
     * How much memory the next call of {@link #next} will take at once, as for a large page. The engine reserves it first,
     * and may wait or have operators spill for that, which an allocation cannot. A source that finds in the middle of a call
     * that it needs much gives an empty batch, and says so here.
     */
    default long neededBytes() {
        return 0;
    }

    /**
     * Hands over the next rows, or returns null at the end of the split. The batch has at least the {@link
     * ScanContext#columns} asked for, by name. It may be of any size; an empty one says "nothing yet".
     */
    @Nullable
    Batch next();

    /** Called once, at any point. I/O that is still in flight must release its own batches when it ends. */
    @Override
    default void close() {}
}
