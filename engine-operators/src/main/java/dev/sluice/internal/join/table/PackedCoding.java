package dev.sluice.internal.join.table;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Codes keys as the digits of one number: each key's distance from its minimum, in the base of its range's width. The
 * codes, taken as unsigned, run from 0 to {@link #absent}, which is also the code of keys outside the ranges. That holds
 * whatever the input, so an index may use a code as an address without a check.
 */
final class PackedCoding implements KeyCoding {
    private final List<TableKey> keys;
    private final long absent;

    private PackedCoding(List<TableKey> keys, long absent) {
        this.keys = List.copyOf(keys);
        this.absent = absent;
    }

    /** Null if a key has no range, or a {@code long} has too few values for all the combinations. */
    static @Nullable PackedCoding of(List<TableKey> keys) {
        long combinations = 1;
        for (TableKey key : keys) {
            long values = key.range().width();
            long width = values != 0 && key.matchesNulls() ? values + 1 : values;
            if (width == 0 || Long.compareUnsigned(combinations, Long.divideUnsigned(-1, width)) > 0) {
                return null;
            }
            combinations *= width;
        }
        return new PackedCoding(keys, combinations);
    }

    @Override
    public long absent() {
        return absent;
    }

    @Override
    public boolean isExact() {
        return true;
    }

    @Override
    public Encoder newEncoder() {
        return new Encoder() {
            private final Decoded first = new Decoded();
            private final Decoded later = new Decoded();
            private long[] zeros = {};

            @Override
            public long[] encode(Block block, int[] keyChannels) {
                int count = block.rowCount();
                boolean startsInPlace = !keys.isEmpty() && !keys.get(0).matchesNulls();
                long[] codes = startsInPlace ? firstDigits(block.column(keyChannels[0])) : noDigits(count);
                for (int key = startsInPlace ? 1 : 0; key < keyChannels.length; key++) {
                    long[] words = KeyWords.read(later.set(block.column(keyChannels[key])));
                    KeyRange range = keys.get(key).range();
                    if (keys.get(key).matchesNulls()) {
                        appendWithNulls(codes, words, later.nulls(), count, range, absent);
                    } else {
                        append(codes, words, count, range, absent);
                        KeyCoding.markNulls(later, codes, absent);
                    }
                }
                return codes;
            }

            private long[] firstDigits(Vector column) {
                long[] codes = KeyWords.read(first.set(column));
                start(codes, column.size(), keys.get(0).range(), absent);
                KeyCoding.markNulls(first, codes, absent);
                return codes;
            }

            private long[] noDigits(int count) {
                zeros = zeros.length < count ? new long[Math.max(count, 2 * zeros.length)] : zeros;
                Arrays.fill(zeros, 0, count, 0);
                return zeros;
            }
        };
    }

    /** A null is the digit after the greatest value's. */
    private static void appendWithNulls(
            long[] codes, long[] words, boolean @Nullable [] nulls, int count, KeyRange range, long absent) {
        long min = range.min();
        long max = range.max();
        long nullDigit = range.width();
        for (int i = 0; i < count; i++) {
            long word = words[i];
            boolean isNull = nulls != null && nulls[i];
            boolean outside = (!isNull && (word < min || word > max)) || codes[i] == absent;
            codes[i] = outside ? absent : codes[i] * (nullDigit + 1) + (isNull ? nullDigit : word - min);
        }
    }

    private static void start(long[] words, int count, KeyRange range, long absent) {
        long min = range.min();
        long max = range.max();
        for (int i = 0; i < count; i++) {
            long word = words[i];
            long digit = word < min ? absent : word - min;
            words[i] = word > max ? absent : digit;
        }
    }

    private static void append(long[] codes, long[] words, int count, KeyRange range, long absent) {
        long min = range.min();
        long max = range.max();
        long base = range.width();
        for (int i = 0; i < count; i++) {
            long word = words[i];
            boolean outside = word < min || word > max || codes[i] == absent;
            codes[i] = outside ? absent : codes[i] * base + (word - min);
        }
    }
}
