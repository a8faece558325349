package dev.sluice.internal.join.filter;

import dev.sluice.internal.filter.RowMask;
import dev.sluice.internal.join.table.Region;
import dev.sluice.internal.memory.RefCounted;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Vector;

/**
 * The values of one build key, or a few more, as an array of bits. One driver fills it; after that any thread that holds
 * a reference may test values.
 */
abstract sealed class KeySet extends RefCounted permits KeyBitmap, BloomFilter {
    final Region bits;

    KeySet(long words) {
        this.bits = new Region(Long.BYTES * words);
    }

    /** Adds the values that are not null. */
    abstract void add(Decoded values);

    /**
     * Writes {@code rows[i]} to {@code out} for each value that may be in the set, in order; returns how many there are.
     * A null may pass or not, and {@code out} may be {@code rows}.
     */
    abstract int select(Decoded values, int[] rows, int[] out);

    /** Drops from a mask the rows whose value is null or cannot be in the set; false if {@link #select} is the better way. */
    boolean narrow(Vector values, RowMask mask) {
        return false;
    }

    /** Whether it rejects nothing that the key's range does not. */
    abstract boolean isWholeRange();

    @Override
    protected final void free() {
        bits.close();
    }
}
