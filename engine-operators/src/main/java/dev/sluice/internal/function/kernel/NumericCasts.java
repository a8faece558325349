package dev.sluice.internal.function.kernel;

import static dev.sluice.error.ErrorCode.INVALID_CAST;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;
import java.math.BigDecimal;

/** The kernels that cast one kind of number to another. A value that is out of its new type's range is an error. */
public final class NumericCasts {
    /** Every integer up to this size is a double. */
    private static final long MAX_EXACT_DOUBLE = 1L << 53;

    private NumericCasts() {}

    public static Kernel between(Type from, Type to) {
        if (from.isFloatingPoint()) {
            return to.isFloatingPoint() ? NumericCasts::floatToFloat : NumericCasts::floatToExact;
        }
        return to.isFloatingPoint() ? NumericCasts::exactToFloat : NumericCasts::exactToExact;
    }

    /** Rounds half away from zero. */
    private static void exactToExact(Invocation call) {
        if (rescaleLongs(call) && Decimals.inRange(call.result(), call.count())) {
            return;
        }
        for (int row = 0; row < call.count(); row++) {
            if (!call.result().isNull(row)) {
                Decimals.store(call, row, Decimals.get(call.argument(0), row));
            }
        }
    }

    private static void exactToFloat(Invocation call) {
        Register source = call.argument(0);
        long[] unscaled = source.longs();
        double[] out = call.result().doubles();
        int scale = source.type().scale();
        boolean isShort = !source.isWide() && scale <= Layout.SHORT_DECIMAL_DIGITS;
        double divisor = isShort ? (double) Decimals.powerOfTen(scale) : 1;
        for (int row = 0; row < call.count(); row++) {
            long value = unscaled[row];
            // The quotient of two exact doubles is rounded once, and so is the nearest double.
            out[row] = isShort && (scale == 0 || (value >= -MAX_EXACT_DOUBLE && value <= MAX_EXACT_DOUBLE))
                    ? (double) value / divisor
                    : Decimals.get(source, row).doubleValue();
        }
        if (call.result().type().kind() == Type.Kind.REAL) {
            for (int row = 0; row < call.count(); row++) {
                out[row] = (float) out[row];
            }
        }
    }

    /** To an integer it rounds half to even; to a decimal it rounds the value as printed, half away from zero. */
    private static void floatToExact(Invocation call) {
        double[] values = call.argument(0).doubles();
        Register result = call.result();
        boolean fromReal = call.argument(0).type().kind() == Type.Kind.REAL;
        boolean toInteger = result.type().isInteger();
        double limit = Math.scalb(1.0, Byte.SIZE * Layout.widthOf(result.type()) - 1);
        for (int row = 0; row < call.count(); row++) {
            double value = toInteger ? Math.rint(values[row]) : values[row];
            if (result.isNull(row)) {
                continue;
            }
            if (!Double.isFinite(value)) {
                throw call.failure(INVALID_CAST, "has no value as a " + result.type(), row);
            }
            if (!toInteger) {
                String printed = fromReal ? Float.toString((float) value) : Double.toString(value);
                Decimals.store(call, row, new BigDecimal(printed));
            } else if (value >= -limit && value < limit) {
                result.longs()[row] = (long) value;
            } else {
                throw call.overflow(row);
            }
        }
    }

    private static void floatToFloat(Invocation call) {
        double[] values = call.argument(0).doubles();
        double[] out = call.result().doubles();
        if (call.result().type().kind() == Type.Kind.DOUBLE) {
            System.arraycopy(values, 0, out, 0, call.count());
            return;
        }
        for (int row = 0; row < call.count(); row++) {
            out[row] = (float) values[row];
            if (Double.isInfinite(out[row])
                    && Double.isFinite(values[row])
                    && !call.result().isNull(row)) {
                throw call.overflow(row);
            }
        }
    }

    private static boolean rescaleLongs(Invocation call) {
        Register source = call.argument(0);
        int shift = call.result().type().scale() - source.type().scale();
        if (source.isWide() || Math.abs(shift) > Layout.SHORT_DECIMAL_DIGITS) {
            return false;
        }
        long[] values = source.longs();
        long[] out = call.result().longs();
        long power = Decimals.powerOfTen(Math.abs(shift));
        if (shift >= 0) {
            return LongLoops.multiply(values, power, out, call.count());
        }
        for (int row = 0; row < call.count(); row++) {
            out[row] = LongLoops.roundedQuotient(values[row], power);
        }
        return true;
    }
}
