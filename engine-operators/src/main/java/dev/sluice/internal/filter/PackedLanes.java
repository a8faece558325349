package dev.sluice.internal.filter;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Vector;
import org.jspecify.annotations.Nullable;

/**
 * Compares the 8, 4 or 2 narrow integers of a 64-bit word at once, and clears the bits of a {@link RowMask}. The top bit
 * of each lane is set before a subtraction, so that no borrow leaves the lane, and afterwards holds the lane's answer.
 * Nulls are the caller's to drop. Immutable.
 */
final class PackedLanes {
    private static final PackedLanes BYTES = new PackedLanes(Byte.BYTES);
    private static final PackedLanes SHORTS = new PackedLanes(Short.BYTES);
    private static final PackedLanes INTS = new PackedLanes(Integer.BYTES);

    private final int width;
    private final long maxValue;
    private final long ones;
    private final long tops;

    /** Multiplying by this moves the lanes' top bits next to each other, at the top of the word. */
    private final long gather;

    private PackedLanes(int width) {
        int bits = Byte.SIZE * width;
        long lowBits = 0;
        long shifts = 0;
        for (int lane = 0; lane < Long.BYTES / width; lane++) {
            lowBits |= 1L << (lane * bits);
            shifts |= 1L << (lane * (bits - 1));
        }
        this.width = width;
        this.maxValue = (1L << (bits - 1)) - 1;
        this.ones = lowBits;
        this.tops = lowBits << (bits - 1);
        this.gather = shifts;
    }

    /** Null unless the vector is flat and holds integers of up to 4 bytes. */
    static @Nullable PackedLanes of(Vector values) {
        if (!(values instanceof FixedVector fixed) || values.type().isFloatingPoint()) {
            return null;
        }
        return switch (fixed.width()) {
            case Byte.BYTES -> BYTES;
            case Short.BYTES -> SHORTS;
            case Integer.BYTES -> INTS;
            default -> null;
        };
    }

    int width() {
        return width;
    }

    /** Keeps the rows whose value lies from {@code low} to {@code high}, or else those whose value does not. */
    void keepRange(FixedVector values, long low, long high, boolean inside, RowMask mask) {
        long from = Math.max(low, ~maxValue);
        long to = Math.min(high, maxValue);
        if (from > to || to - from > 2 * maxValue) {
            if (inside == (from > to)) {
                mask.dropAll();
            }
        } else if (to - from <= maxValue) {
            keepSpan(values, from, to - from, inside, mask.edit());
        } else {
            // Lanes wrap around, so what a long span leaves out is a short one.
            keepSpan(values, to + 1, 2 * maxValue - (to - from), !inside, mask.edit());
        }
    }

    /** Keeps the rows in which {@code left < right}, or else the others. Both have this width. */
    void keepLess(FixedVector left, FixedVector right, boolean less, RowMask mask) {
        byte[] wanted = mask.edit();
        int flip = less ? -1 : 0;
        long a = left.address();
        long b = right.address();
        for (int i = 0, octets = left.size() / Byte.SIZE; i < octets; i++) {
            long at = (long) i * Long.BYTES * width;
            long answers = atLeast(a + at, b + at);
            if (width == Short.BYTES) {
                answers = (answers >>> 4) | atLeast(a + at + 8, b + at + 8);
            } else if (width == Integer.BYTES) {
                answers = (answers >>> 6)
                        | (atLeast(a + at + 8, b + at + 8) >>> 4)
                        | (atLeast(a + at + 16, b + at + 16) >>> 2)
                        | atLeast(a + at + 24, b + at + 24);
            }
            wanted[i] &= (byte) (octet(answers) ^ flip);
        }
    }

    private void keepSpan(FixedVector values, long from, long span, boolean inside, byte[] wanted) {
        long lows = ones * (from & (2 * maxValue + 1));
        long slack = ones * (maxValue - span);
        int flip = inside ? -1 : 0;
        long address = values.address();
        for (int i = 0, octets = values.size() / Byte.SIZE; i < octets; i++) {
            long at = address + (long) i * Long.BYTES * width;
            long answers = outside(at, lows, slack);
            if (width == Short.BYTES) {
                answers = (answers >>> 4) | outside(at + 8, lows, slack);
            } else if (width == Integer.BYTES) {
                answers = (answers >>> 6)
                        | (outside(at + 8, lows, slack) >>> 4)
                        | (outside(at + 16, lows, slack) >>> 2)
                        | outside(at + 24, lows, slack);
            }
            wanted[i] &= (byte) (octet(answers) ^ flip);
        }
    }

    /** Where a lane's distance above the low bound reaches the top bit, by itself or once the slack is added. */
    private long outside(long address, long lows, long slack) {
        long word = Memory.getLong(address);
        long distance = (word | tops) - (lows & ~tops);
        return ((distance ^ word ^ ~lows) | ((distance & ~tops) + slack)) & tops;
    }

    /** The signs decide where they differ, and the other bits where they agree. */
    private long atLeast(long leftAddress, long rightAddress) {
        long left = Memory.getLong(leftAddress);
        long right = Memory.getLong(rightAddress);
        return ((~left & right) | (~(left ^ right) & ((left | tops) - (right & ~tops)))) & tops;
    }

    private int octet(long answers) {
        return (int) ((answers * gather) >>> (Long.SIZE - Byte.SIZE));
    }
}
