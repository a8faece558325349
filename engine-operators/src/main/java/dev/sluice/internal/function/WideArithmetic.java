package dev.sluice.internal.function;

import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.function.kernel.Decimals;
import dev.sluice.internal.vector.Int128;
import dev.sluice.internal.vector.Layout;

/**
 * Adds and multiplies the decimals of one row in 128 bits. Arithmetic that wraps is exact whenever the true result
 * fits, and a floating-point estimate shows that it does. Each method returns false if the estimate leaves a doubt.
 */
final class WideArithmetic {
    /** Below 10^38 by far more than an estimate's error. */
    private static final double SAFE_MAGNITUDE = 9.9e37;

    private WideArithmetic() {}

    static boolean multiply(Register left, Register right, Register result, int row) {
        if (magnitude(left, row) * magnitude(right, row) > SAFE_MAGNITUDE) {
            return false;
        }
        long leftLow = left.longs()[row];
        long rightLow = right.longs()[row];
        result.widen()[row] = productHigh(left.highAt(row), leftLow, right.highAt(row), rightLow);
        result.longs()[row] = leftLow * rightLow;
        return true;
    }

    static boolean add(Register left, Register right, boolean subtract, Register result, int row) {
        int leftShift = result.type().scale() - left.type().scale();
        int rightShift = result.type().scale() - right.type().scale();
        if (Math.max(leftShift, rightShift) > Layout.SHORT_DECIMAL_DIGITS) {
            return false;
        }
        long leftFactor = Decimals.powerOfTen(leftShift);
        long rightFactor = Decimals.powerOfTen(rightShift);
        if (magnitude(left, row) * leftFactor + magnitude(right, row) * rightFactor > SAFE_MAGNITUDE) {
            return false;
        }
        long signedFactor = subtract ? -rightFactor : rightFactor;
        long leftLow = left.longs()[row] * leftFactor;
        long rightLow = right.longs()[row] * signedFactor;
        result.widen()[row] = productHigh(left.highAt(row), left.longs()[row], 0, leftFactor)
                + productHigh(right.highAt(row), right.longs()[row], signedFactor >> 63, signedFactor)
                + Int128.carry(leftLow, rightLow);
        result.longs()[row] = leftLow + rightLow;
        return true;
    }

    /** The high word of a product that is cut to 128 bits. */
    private static long productHigh(long leftHigh, long leftLow, long rightHigh, long rightLow) {
        long unsignedHigh =
                Math.multiplyHigh(leftLow, rightLow) + ((leftLow >> 63) & rightLow) + ((rightLow >> 63) & leftLow);
        return unsignedHigh + leftLow * rightHigh + leftHigh * rightLow;
    }

    /** No less than the size of the unscaled value, but for rounding. */
    private static double magnitude(Register values, int row) {
        long high = values.highAt(row);
        long low = values.longs()[row];
        return Int128.fitsLong(high, low) ? Math.abs((double) low) : (Math.abs((double) high) + 1) * 0x1p64;
    }
}
