package dev.sluice.internal.group;

import dev.sluice.internal.vector.Block;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.List;

/**
 * Loads rows into key columns, and hashes the words that those hold them as. A hash is only half mixed: whoever takes
 * bits from it mixes it once more, in a way of its own. One thread.
 */
public final class KeyHasher {
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final List<KeyColumn> columns;
    private long[] hashes = {};

    public KeyHasher(GroupMemory memory, List<Type> keyTypes) {
        this(keyTypes.stream().map(type -> KeyColumn.of(memory, type)).toList());
    }

    KeyHasher(List<KeyColumn> columns) {
        this.columns = columns;
    }

    /** Folds one more word into a hash. */
    static long fold(long hash, long word) {
        long sum = hash + word;
        long product = (sum ^ (sum >>> Integer.SIZE)) * MULTIPLIER;
        return product ^ (product >>> 29);
    }

    /** The hash of each of the first {@code count} of {@code rows}; the array is reused by the next call. */
    public long[] hash(Block block, int[] channels, int[] rows, int count) {
        hashes = hashes.length < count ? new long[count] : hashes;
        Arrays.fill(hashes, 0, count, 0);
        for (int key = 0; key < channels.length; key++) {
            columns.get(key).load(block.column(channels[key]), rows, count);
            columns.get(key).foldInto(hashes, count);
        }
        return hashes;
    }
}
