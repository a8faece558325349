package dev.sluice.internal.join.table;

import dev.sluice.internal.vector.Decoded;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Codes keys as the digits of one number: each key's distance from its minimum, in the base of its range's width. The
 * codes, taken as unsigned, run from 0 to {@link #absent}, which is also the code of keys outside the ranges. That holds
 * whatever the input, so an index may use a code as an address without a check.
 */
final class PackedCoding implements KeyCoding {
    private final List<KeyRange> ranges;
    private final long absent;

    private PackedCoding(List<KeyRange> ranges, long absent) {
        this.ranges = List.copyOf(ranges);
        this.absent = absent;
    }

    /** Null if a key has no range, or a {@code long} has too few values for all the combinations. */
    static @Nullable PackedCoding of(List<KeyRange> ranges) {
        long combinations = 1;
        for (KeyRange range : ranges) {
            long width = range.width();
            if (width == 0 || Long.compareUnsigned(combinations, Long.divideUnsigned(-1, width)) > 0) {
                return null;
            }
            combinations *= width;
        }
        return new PackedCoding(ranges, combinations);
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
        Decoded first = new Decoded();
        Decoded later = new Decoded();
        return (block, keyChannels) -> {
            int count = block.rowCount();
            long[] codes = KeyWords.read(first.set(block.column(keyChannels[0])));
            start(codes, count, ranges.get(0), absent);
            KeyCoding.markNulls(first, codes, absent);
            for (int key = 1; key < keyChannels.length; key++) {
                append(codes, KeyWords.read(later.set(block.column(keyChannels[key]))), count, ranges.get(key), absent);
                KeyCoding.markNulls(later, codes, absent);
            }
            return codes;
        };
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
