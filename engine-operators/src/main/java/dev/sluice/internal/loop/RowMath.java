package dev.sluice.internal.loop;

import dev.sluice.internal.memory.Memory;

/** What generated loops call for each row, and the JIT inlines. None branches on a value, except to give up. */
public final class RowMath {
    private RowMath() {}

    public static double real(long bits) {
        return Double.longBitsToDouble(bits);
    }

    public static long bits(double value) {
        return Double.doubleToRawLongBits(value);
    }

    public static long bitAt(long bitmap, int position) {
        return ((long) Memory.byteAt(bitmap, position >>> 3) >>> (position & 7)) & 1;
    }

    /** A 128-bit value, which must fit a long. */
    public static long narrowedAt(long address, int position) {
        long low = Memory.getLong(address + 16L * position);
        require(Memory.getLong(address + 16L * position + Long.BYTES) == low >> 63);
        return low;
    }

    public static long divide(long dividend, long divisor) {
        require(dividend != Long.MIN_VALUE);
        return dividend / divisor;
    }

    /** Rounds half away from zero. */
    public static long divideAndRound(long dividend, long divisor) {
        require(divisor != Long.MIN_VALUE);
        long quotient = divide(dividend, divisor);
        long rest = Math.abs(dividend - quotient * divisor);
        long awayFromZero = ((dividend ^ divisor) >> 63) | 1;
        return quotient + select(less(rest, Math.abs(divisor) - rest), 0, awayFromZero);
    }

    public static long within(long value, long least, long greatest) {
        require(value >= least && value <= greatest);
        return value;
    }

    public static long finite(long bits) {
        require(Math.abs(real(bits)) <= Double.MAX_VALUE);
        return bits;
    }

    public static long equal(long left, long right) {
        long difference = left ^ right;
        return (~difference & (difference - 1)) >>> 63;
    }

    /** The sign of the difference, corrected where the subtraction overflows. */
    public static long less(long left, long right) {
        long difference = left - right;
        return (difference ^ ((left ^ right) & (left ^ difference))) >>> 63;
    }

    public static long select(long condition, long ifTrue, long ifFalse) {
        return ifFalse ^ ((ifTrue ^ ifFalse) & -condition);
    }

    public static long unsignedMax(long left, long right) {
        return Math.max(left ^ Long.MIN_VALUE, right ^ Long.MIN_VALUE) ^ Long.MIN_VALUE;
    }

    private static void require(boolean exact) {
        if (!exact) {
            throw new ArithmeticException();
        }
    }
}
