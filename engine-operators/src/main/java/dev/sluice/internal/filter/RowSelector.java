package dev.sluice.internal.filter;

import dev.sluice.internal.vector.Vector;

/** A condition on one column, compiled for one driver. */
public interface RowSelector extends AutoCloseable {
    /**
     * Writes those of the first {@code count} of {@code rows} that pass to {@code out}, in order, and returns how many do.
     * {@code out} has room for {@code count}, and may be {@code rows}.
     */
    int select(Vector values, int[] rows, int count, int[] out);

    /** Drops the rows that fail from a mask, or returns false if {@link #select} is the faster or the only way. */
    default boolean narrow(Vector values, RowMask mask) {
        return false;
    }

    @Override
    default void close() {}
}
