package dev.sluice.internal.vector;

import java.math.BigInteger;

/** Signed 128-bit integers, passed as a high and a low word. */
public final class Int128 {
    public static final int BYTES = 16;

    private Int128() {}

    public static boolean fitsLong(long high, long low) {
        return high == low >> 63;
    }

    public static int compare(long leftHigh, long leftLow, long rightHigh, long rightLow) {
        return leftHigh != rightHigh ? Long.compare(leftHigh, rightHigh) : Long.compareUnsigned(leftLow, rightLow);
    }

    /** The carry out of {@code left + right} taken as unsigned: 0 or 1. */
    public static long carry(long left, long right) {
        return ((left & right) | ((left | right) & ~(left + right))) >>> 63;
    }

    public static BigInteger toBigInteger(long high, long low) {
        return fitsLong(high, low)
                ? BigInteger.valueOf(low)
                : BigInteger.valueOf(high).shiftLeft(Long.SIZE).add(unsigned(low));
    }

    public static long high(BigInteger value) {
        return value.shiftRight(Long.SIZE).longValue();
    }

    private static BigInteger unsigned(long word) {
        BigInteger value = BigInteger.valueOf(word & Long.MAX_VALUE);
        return word < 0 ? value.setBit(Long.SIZE - 1) : value;
    }
}
