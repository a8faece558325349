package dev.sluice.internal.filter;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Vector;

/** A condition on values that are not null. {@link ValueSelector} deals with nulls and dictionaries around it. */
interface ValueTest extends AutoCloseable {
    /** Writes {@code rows[i]} to {@code out} for each value <i>i</i> that passes; {@code out} may be {@code rows}. */
    int keep(Decoded values, int[] rows, int[] out);

    /** As {@link RowSelector#narrow}, but it may keep nulls. */
    default boolean narrow(Vector values, RowMask mask) {
        return false;
    }

    @Override
    default void close() {}
}
