package dev.sluice.internal.arrow;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Bits;
import org.jspecify.annotations.Nullable;

/** Copies runs of validity bits that may start anywhere in a byte. */
final class Bitmaps {
    /** The bits moved at a time: whole bytes that still fit a word when they start in the middle of one. */
    private static final int STEP = Long.SIZE - Byte.SIZE;

    private Bitmaps() {}

    /**
     * Bits {@code from} onwards of {@code source}, cleared where those from 0 onwards of {@code mask} are clear; null
     * if all are set. An address of 0 stands for a bitmap with every bit set.
     */
    static @Nullable Buffer copy(Pool pool, long source, int from, int count, long mask) {
        if (mask == 0 && (source == 0 || countSet(source, from, count) == count)) {
            return null;
        }
        Buffer copy = pool.allocate((long) Bits.bytesFor(count) + Long.BYTES);
        for (long at = 0; at < count; at += STEP) {
            int bits = (int) Math.min(STEP, count - at);
            Memory.putLong(copy.address() + (at >>> 3), word(source, from + at, bits) & word(mask, at, bits));
        }
        return copy;
    }

    static int countSet(long bitmap, int from, int count) {
        int set = 0;
        for (long at = 0; at < count; at += STEP) {
            set += Long.bitCount(word(bitmap, from + at, (int) Math.min(STEP, count - at)));
        }
        return set;
    }

    private static long word(long bitmap, long from, int bits) {
        int skipped = (int) (from & 7);
        long word = bitmap == 0 ? -1 : Memory.getPartialLong(bitmap + (from >>> 3), Bits.bytesFor(skipped + bits));
        return (word >>> skipped) & ((1L << bits) - 1);
    }
}
