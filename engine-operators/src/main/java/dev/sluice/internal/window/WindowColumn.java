package dev.sluice.internal.window;

import dev.sluice.internal.vector.Vector;
import org.jspecify.annotations.Nullable;

/** Computes one function for the rows of one {@link Segment}, a batch at a time and in order. One thread. */
@FunctionalInterface
interface WindowColumn extends AutoCloseable {
    /** Does a bounded amount of work, and hands over the values of these rows; null if it must be asked for them again. */
    @Nullable
    Vector evaluate(Places rows);

    /** For how many of these rows, at least one, the values make a batch of reasonable size. */
    default int rowsAtOnce(Places rows) {
        return rows.count;
    }

    /** What spilling would free, besides {@link PagedRows}. */
    default long bytesToSpill() {
        return 0;
    }

    /** Returns whether there is more to do, in which case it must be called again before any evaluating. */
    default boolean spillStep() {
        return false;
    }

    @Override
    default void close() {}
}
