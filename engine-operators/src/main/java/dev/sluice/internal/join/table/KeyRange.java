package dev.sluice.internal.join.table;

import dev.sluice.internal.vector.Decoded;

/**
 * The least and the greatest of the words that stand for one key's values; nulls do not count. A key that has no {@link
 * KeyWords words}, or no values, has the range {@link #NONE}.
 */
public record KeyRange(long min, long max) {
    public static final KeyRange NONE = new KeyRange(Long.MAX_VALUE, Long.MIN_VALUE);

    /** Up to this many bits for each row, a bitmap is about as small as a hash table, and much faster. */
    private static final long BITS_PER_ROW = 256;

    private static final long ALWAYS_SMALL_BITS = 1 << 18;
    private static final long MAX_BITS = 1 << 30;

    /** Whether a bitmap of {@code bits}, taken as unsigned, is a fair price for the keys of so many rows. */
    public static boolean suitsBitmap(long bits, int rows) {
        return bits > 0 && bits <= Math.min(MAX_BITS, Math.max(ALWAYS_SMALL_BITS, BITS_PER_ROW * rows));
    }

    /** This range, widened to hold {@code values}. */
    public KeyRange with(Decoded values) {
        if (!KeyWords.exist(values.base().type())) {
            return this;
        }
        long[] words = KeyWords.read(values);
        boolean[] nulls = values.nulls();
        long least = min;
        long greatest = max;
        for (int i = 0, count = values.count(); i < count; i++) {
            if (nulls == null || !nulls[i]) {
                least = Math.min(least, words[i]);
                greatest = Math.max(greatest, words[i]);
            }
        }
        return new KeyRange(least, greatest);
    }

    public KeyRange with(KeyRange other) {
        return new KeyRange(Math.min(min, other.min), Math.max(max, other.max));
    }

    public boolean isEmpty() {
        return min > max;
    }

    /** How many words it spans, as an unsigned number; 0 if that is none, or all that there are. */
    public long width() {
        return isEmpty() ? 0 : max - min + 1;
    }
}
