package dev.sluice.internal.function.kernel;

import org.jspecify.annotations.Nullable;

/**
 * The loops of 64-bit arithmetic. Each returns whether every result is exact. Overflow is gathered in one word and
 * looked at once, so that the loops that do not divide have no branch.
 */
public final class LongLoops {
    private LongLoops() {}

    public static boolean add(long[] left, long[] right, long[] out, int count) {
        long overflow = 0;
        for (int i = 0; i < count; i++) {
            long a = left[i];
            long b = right[i];
            long sum = a + b;
            overflow |= (a ^ sum) & (b ^ sum);
            out[i] = sum;
        }
        return overflow >= 0;
    }

    public static boolean subtract(long[] left, long[] right, long[] out, int count) {
        long overflow = 0;
        for (int i = 0; i < count; i++) {
            long a = left[i];
            long b = right[i];
            long difference = a - b;
            overflow |= (a ^ b) & (a ^ difference);
            out[i] = difference;
        }
        return overflow >= 0;
    }

    public static boolean multiply(long[] left, long[] right, long[] out, int count) {
        long overflow = 0;
        for (int i = 0; i < count; i++) {
            long a = left[i];
            long b = right[i];
            long product = a * b;
            overflow |= Math.multiplyHigh(a, b) ^ (product >> 63);
            out[i] = product;
        }
        return overflow == 0;
    }

    public static boolean multiply(long[] values, long factor, long[] out, int count) {
        long overflow = 0;
        for (int i = 0; i < count; i++) {
            long value = values[i];
            long product = value * factor;
            overflow |= Math.multiplyHigh(value, factor) ^ (product >> 63);
            out[i] = product;
        }
        return overflow == 0;
    }

    /** Rounds half away from zero, or else truncates. */
    public static boolean divide(
            long[] left, long[] right, boolean round, boolean @Nullable [] nulls, long[] out, int count) {
        for (int i = 0; i < count; i++) {
            long a = left[i];
            long b = right[i];
            if (b != 0 && a != Long.MIN_VALUE && b != Long.MIN_VALUE) {
                out[i] = round ? roundedQuotient(a, b) : a / b;
            } else if (nulls == null || !nulls[i]) {
                return false;
            }
        }
        return true;
    }

    public static boolean remainder(long[] left, long[] right, boolean @Nullable [] nulls, long[] out, int count) {
        for (int i = 0; i < count; i++) {
            if (right[i] != 0) {
                out[i] = left[i] % right[i];
            } else if (nulls == null || !nulls[i]) {
                return false;
            }
        }
        return true;
    }

    /** Rounds half away from zero. The divisor is neither zero nor the smallest long. */
    public static long roundedQuotient(long dividend, long divisor) {
        long quotient = dividend / divisor;
        long rest = Math.abs(dividend - quotient * divisor);
        long awayFromZero = ((dividend ^ divisor) >> 63) | 1;
        return rest >= Math.abs(divisor) - rest ? quotient + awayFromZero : quotient;
    }
}
