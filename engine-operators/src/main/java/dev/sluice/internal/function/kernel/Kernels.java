package dev.sluice.internal.function.kernel;

import dev.sluice.internal.evaluate.Kernel;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongUnaryOperator;

/** Makes kernels from functions of one value that cannot fail. */
public final class Kernels {
    private Kernels() {}

    /** The same kernel, with a result that starts without nulls whatever the arguments are. */
    public static Kernel takingNulls(Kernel kernel) {
        return call -> {
            call.result().clearNulls();
            kernel.apply(call);
        };
    }

    public static Kernel ofLong(LongUnaryOperator function) {
        return call -> {
            long[] in = call.argument(0).longs();
            long[] out = call.result().longs();
            for (int i = 0; i < call.count(); i++) {
                out[i] = function.applyAsLong(in[i]);
            }
        };
    }

    public static Kernel ofDouble(DoubleUnaryOperator function) {
        return call -> {
            double[] in = call.argument(0).doubles();
            double[] out = call.result().doubles();
            for (int i = 0; i < call.count(); i++) {
                out[i] = function.applyAsDouble(in[i]);
            }
        };
    }
}
