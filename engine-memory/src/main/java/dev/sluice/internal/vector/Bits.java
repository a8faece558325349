package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Off-heap bitmaps in Arrow's order, the lowest bit first. */
public final class Bits {
    private Bits() {}

    public static int bytesFor(int bits) {
        return (int) ((bits + 7L) >>> 3);
    }

    public static boolean get(long bitmap, int index) {
        return (Memory.byteAt(bitmap, index >>> 3) & (1 << (index & 7))) != 0;
    }

    public static void set(long bitmap, int index) {
        Memory.setByteAt(bitmap, index >>> 3, (byte) (Memory.byteAt(bitmap, index >>> 3) | (1 << (index & 7))));
    }

    public static void clear(long bitmap, int index) {
        Memory.setByteAt(bitmap, index >>> 3, (byte) (Memory.byteAt(bitmap, index >>> 3) & ~(1 << (index & 7))));
    }

    /** The validity bitmap for the first {@code count} flags; null if no flag is set. */
    public static @Nullable Buffer validity(Pool pool, boolean @Nullable [] nulls, int count) {
        if (nulls == null || !any(nulls, count)) {
            return null;
        }
        Buffer bitmap = pool.allocate(bytesFor(count));
        for (int first = 0; first < count; first += Byte.SIZE) {
            int bits = 0;
            for (int bit = 0, end = Math.min(Byte.SIZE, count - first); bit < end; bit++) {
                bits |= (nulls[first + bit] ? 0 : 1) << bit;
            }
            Memory.setByteAt(bitmap.address(), first >>> 3, (byte) bits);
        }
        return bitmap;
    }

    /** Sets a flag for each of the first {@code count} bits that is clear, visiting only those; returns whether any is. */
    static boolean flagClear(long bitmap, int count, boolean[] flags) {
        Arrays.fill(flags, 0, count, false);
        long any = 0;
        for (int first = 0; first < count; first += Long.SIZE) {
            int bits = Math.min(Long.SIZE, count - first);
            long clear = ~Memory.getPartialLong(bitmap + (first >>> 3), bytesFor(bits)) & (-1L >>> -bits);
            any |= clear;
            for (; clear != 0; clear &= clear - 1) {
                flags[first + Long.numberOfTrailingZeros(clear)] = true;
            }
        }
        return any != 0;
    }

    private static boolean any(boolean[] flags, int count) {
        for (int i = 0; i < count; i++) {
            if (flags[i]) {
                return true;
            }
        }
        return false;
    }
}
