package dev.sluice.internal.join.filter;

import dev.sluice.internal.memory.Hash;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.RowHasher;

/**
 * A set of values of any type that also holds about one in a hundred of all others. Each value sets four bits of a
 * single word, so a test costs one read.
 */
final class BloomFilter extends KeySet {
    /** Past this the filter leaves the cache, and a test costs as much as a look in the table. */
    private static final int MAX_ROWS = 1 << 21;

    private static final int ROWS_PER_WORD = 4;

    private final int words;

    private BloomFilter(int words) {
        super(words);
        this.words = words;
    }

    static boolean suits(int rows, long maxBytes) {
        return rows <= MAX_ROWS && (long) Long.BYTES * rows / ROWS_PER_WORD <= maxBytes;
    }

    static BloomFilter forRows(int rows) {
        return new BloomFilter(rows / ROWS_PER_WORD + 1);
    }

    @Override
    void add(Decoded values) {
        long[] hashes = hash(values);
        boolean[] nulls = values.nulls();
        long address = bits.address();
        for (int i = 0, count = values.count(); i < count; i++) {
            if (nulls == null || !nulls[i]) {
                int index = wordOf(hashes[i]);
                Memory.setLongAt(address, index, Memory.longAt(address, index) | bitsOf(hashes[i]));
            }
        }
    }

    @Override
    int select(Decoded values, int[] rows, int[] out) {
        long[] hashes = hash(values);
        long address = bits.address();
        int kept = 0;
        for (int i = 0, count = values.count(); i < count; i++) {
            long missing = bitsOf(hashes[i]) & ~Memory.longAt(address, wordOf(hashes[i]));
            out[kept] = rows[i];
            kept += (int) (~(missing | -missing) >>> 63);
        }
        return kept;
    }

    @Override
    boolean isWholeRange() {
        return false;
    }

    private int wordOf(long hash) {
        return (int) (((hash >>> Integer.SIZE) * words) >>> Integer.SIZE);
    }

    /** A shift takes only the low six bits of its distance. */
    private static long bitsOf(long hash) {
        return (1L << hash) | (1L << (hash >>> 6)) | (1L << (hash >>> 12)) | (1L << (hash >>> 18));
    }

    private static long[] hash(Decoded values) {
        FlatVector base = values.base();
        int count = values.count();
        long[] hashes;
        if (Layout.of(base.type()) == Layout.LONG) {
            hashes = values.longs();
        } else {
            hashes = new long[count];
            int[] positions = values.positions();
            for (int i = 0; i < count; i++) {
                hashes[i] = RowHasher.word(base, positions[i]);
            }
        }
        for (int i = 0; i < count; i++) {
            // Seeded, so that rows which an exchange chose by their hash do not crowd together here.
            hashes[i] = Hash.combine(2, hashes[i]);
        }
        return hashes;
    }
}
