package dev.sluice.internal.function.nested;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.function.kernel.RowKernels;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;

/** Makes kernels that store or search for values of any type, which they get as vectors, and which may be null. */
final class ValueKernels {
    private ValueKernels() {}

    @FunctionalInterface
    interface Writer {
        /** {@code values} holds the arguments from the first value on, each with one position for each row. */
        void append(Invocation call, int row, List<FlatVector> values, VectorBuilder out);
    }

    /** The arguments from {@code firstValue} on are the values. The writer is called for every row, null or not. */
    static Kernel of(int firstValue, Writer writer) {
        return call -> {
            List<FlatVector> values = new ArrayList<>();
            try {
                for (int i = firstValue; i < call.argumentCount(); i++) {
                    values.add(call.argument(i).toVector(call.pool(), call.count()));
                }
                call.result().clearNulls();
                RowKernels.building((same, row, out) -> writer.append(call, row, values, out))
                        .apply(call);
            } finally {
                values.forEach(FlatVector::close);
            }
        };
    }
}
