package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.Hash;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Hashes the key columns of rows, a column at a time. Keys that {@link Ordering} calls equal hash alike, whatever
 * their encoding and width, in every process. One thread.
 */
public final class RowHasher {
    private static final long NULL_WORD = 0x6A09E667F3BCC908L;

    private final Decoded column = new Decoded();
    private long[] hashes = {};
    private long[] words = {};

    /** The hash of each of the first {@code count} of {@code rows}; the array is reused by the next call. */
    public long[] hash(Block block, int[] channels, int[] rows, int count) {
        hashes = hashes.length < count ? new long[Math.max(count, 2 * hashes.length)] : hashes;
        long[] result = hashes;
        Arrays.fill(result, 0, count, 0);
        for (int channel : channels) {
            long[] columnWords = words(column.set(block.column(channel), rows, count));
            for (int i = 0; i < count; i++) {
                result[i] = Hash.combine(result[i], columnWords[i]);
            }
        }
        return result;
    }

    /** One word that stands for a value: the value itself where it fits, or else a hash of it. */
    public static long word(FlatVector vector, int position) {
        if (vector.isNull(position)) {
            return NULL_WORD;
        }
        if (vector instanceof FixedVector fixed) {
            return fixedWord(fixed, position);
        }
        if (vector instanceof BytesVector bytes) {
            return Bytes.hash(bytes.addressAt(position), bytes.lengthAt(position));
        }
        long hash = 0;
        if (vector instanceof ArrayVector lists) {
            for (int at = lists.startAt(position), end = lists.startAt(position + 1); at < end; at++) {
                hash = Hash.combine(hash + 1, word(lists.elements(), at));
            }
        } else {
            for (FlatVector field : ((RowVector) vector).fields()) {
                hash = Hash.combine(hash, word(field, position));
            }
        }
        return hash;
    }

    private static long fixedWord(FixedVector vector, int position) {
        long low = vector.longAt(position);
        long high = vector.highAt(position);
        return switch (Layout.of(vector.type())) {
            case DOUBLE -> Ordering.key(vector.doubleAt(position));
            case INTERVAL -> Hash.combine(Ordering.intervalDays(high, low), Ordering.intervalMicros(high));
            default -> Int128.fitsLong(high, low) ? low : Hash.combine(high, low);
        };
    }

    private long[] words(Decoded values) {
        FlatVector base = values.base();
        int count = values.count();
        if (Layout.of(base.type()) == Layout.LONG) {
            return withNulls(values.longs(), values.nulls(), count);
        }
        words = words.length < count ? new long[hashes.length] : words;
        int[] positions = values.positions();
        if (base instanceof BytesVector bytes) {
            for (int i = 0; i < count; i++) {
                words[i] = Bytes.hash(bytes.addressAt(positions[i]), bytes.lengthAt(positions[i]));
            }
            return withNulls(words, values.nulls(), count);
        }
        for (int i = 0; i < count; i++) {
            words[i] = word(base, positions[i]);
        }
        return words;
    }

    private static long[] withNulls(long[] words, boolean @Nullable [] nulls, int count) {
        for (int i = 0; nulls != null && i < count; i++) {
            words[i] = nulls[i] ? NULL_WORD : words[i];
        }
        return words;
    }
}
