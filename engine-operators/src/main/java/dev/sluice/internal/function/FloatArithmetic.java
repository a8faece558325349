package dev.sluice.internal.function;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.type.Type;

/**
 * Arithmetic on REAL and DOUBLE. Infinities and NaN that come in pass through; one that finite operands would make is
 * an error. A REAL is computed as a double and then rounded, which gives the same as computing in floats.
 */
record FloatArithmetic(Arithmetic operator) implements Kernel {
    private static final long EXPONENT_BITS = 0x7FFL << 52;
    private static final long EXPONENT_UNIT = 1L << 52;

    @Override
    public void apply(Invocation call) {
        double[] left = call.argument(0).doubles();
        double[] right = call.argument(1).doubles();
        double[] out = call.result().doubles();
        int count = call.count();
        compute(left, right, out, count);
        if (call.result().type().kind() == Type.Kind.REAL) {
            for (int i = 0; i < count; i++) {
                out[i] = (float) out[i];
            }
        }
        if (allFinite(out, count)) {
            return;
        }
        for (int row = 0; row < count; row++) {
            if (Double.isFinite(out[row]) || call.result().isNull(row)) {
                continue;
            }
            if (operator.divides() && right[row] == 0 && !Double.isNaN(left[row])) {
                throw Arithmetic.divisionByZero(call, row);
            }
            if (Double.isFinite(left[row]) && Double.isFinite(right[row])) {
                throw call.overflow(row);
            }
        }
    }

    private void compute(double[] left, double[] right, double[] out, int count) {
        switch (operator) {
            case PLUS -> {
                for (int i = 0; i < count; i++) {
                    out[i] = left[i] + right[i];
                }
            }
            case MINUS -> {
                for (int i = 0; i < count; i++) {
                    out[i] = left[i] - right[i];
                }
            }
            case TIMES -> {
                for (int i = 0; i < count; i++) {
                    out[i] = left[i] * right[i];
                }
            }
            case DIVIDE -> {
                for (int i = 0; i < count; i++) {
                    out[i] = left[i] / right[i];
                }
            }
            case MODULO -> {
                for (int i = 0; i < count; i++) {
                    out[i] = left[i] % right[i];
                }
            }
        }
    }

    /** Only an exponent of all ones, that of an infinity or NaN, carries into the sign when one is added to it. */
    private static boolean allFinite(double[] values, int count) {
        long carries = 0;
        for (int i = 0; i < count; i++) {
            carries |= (Double.doubleToRawLongBits(values[i]) & EXPONENT_BITS) + EXPONENT_UNIT;
        }
        return carries >= 0;
    }
}
