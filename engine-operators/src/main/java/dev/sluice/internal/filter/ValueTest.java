package dev.sluice.internal.filter;

import dev.sluice.internal.vector.Decoded;

/** A condition on values that are not null. {@link ValueSelector} deals with nulls and dictionaries around it. */
interface ValueTest extends AutoCloseable {
    /** Writes {@code rows[i]} to {@code out} for each value <i>i</i> that passes; {@code out} may be {@code rows}. */
    int keep(Decoded values, int[] rows, int[] out);

    @Override
    default void close() {}
}
