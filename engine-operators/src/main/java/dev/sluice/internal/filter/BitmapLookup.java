package dev.sluice.internal.filter;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Vector;

/**
 * Looks a column of narrow integers up in a bitmap, eight rows to a byte of a {@link RowMask}. It works modulo
 * 2<sup>31</sup>, so it also keeps a value that is a multiple of that away from a member.
 *
 * @param bitmap the address of a bit for each of {@code size} values from {@code min} on, and of a clear one after them
 */
public record BitmapLookup(long bitmap, int min, int size) {
    /** A look-up costs as much as comparing this many bytes. */
    private static final int COST = 5;

    /** As {@link RowSelector#narrow}. */
    public boolean narrow(Vector values, RowMask mask) {
        if (!(values instanceof FixedVector keys) || !mask.isWorthReading(COST)) {
            return false;
        }
        switch (keys.width()) {
            case Short.BYTES -> keepShorts(keys.address(), keys.size() / Byte.SIZE, mask.edit());
            case Integer.BYTES -> keepInts(keys.address(), keys.size() / Byte.SIZE, mask.edit());
            default -> {
                return false;
            }
        }
        mask.dropNulls(keys);
        return true;
    }

    private void keepShorts(long keys, int octets, byte[] wanted) {
        for (int i = 0; i < octets; i++) {
            long at = keys + 16L * i;
            wanted[i] &= (byte) (fourShorts(at) | (fourShorts(at + 8) << 4));
        }
    }

    private void keepInts(long keys, int octets, byte[] wanted) {
        for (int i = 0; i < octets; i++) {
            long at = keys + 32L * i;
            wanted[i] &= (byte) (fourInts(at) | (fourInts(at + 16) << 4));
        }
    }

    private int fourShorts(long at) {
        return four(Memory.shortAt(at, 0), Memory.shortAt(at, 1), Memory.shortAt(at, 2), Memory.shortAt(at, 3));
    }

    private int fourInts(long at) {
        return four(Memory.intAt(at, 0), Memory.intAt(at, 1), Memory.intAt(at, 2), Memory.intAt(at, 3));
    }

    private int four(int first, int second, int third, int fourth) {
        return bit(first) | (bit(second) << 1) | (bit(third) << 2) | (bit(fourth) << 3);
    }

    private int bit(int key) {
        int offset = Math.min((key - min) & Integer.MAX_VALUE, size);
        return (Memory.intAt(bitmap, offset >>> 5) >>> offset) & 1;
    }
}
