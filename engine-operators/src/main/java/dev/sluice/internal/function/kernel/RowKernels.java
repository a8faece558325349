package dev.sluice.internal.function.kernel;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.vector.VectorBuilder;
import java.time.DateTimeException;

/**
 * Makes kernels from functions of one row, for those that are too rare or too costly to earn a loop of their own. Rows
 * with a null argument are skipped, and arithmetic that overflows becomes an error that shows the row.
 */
public final class RowKernels {
    private RowKernels() {}

    /** Sets one row of the result. */
    @FunctionalInterface
    public interface RowAction {
        void apply(Invocation call, int row);
    }

    @FunctionalInterface
    public interface LongRow {
        long apply(Invocation call, int row);
    }

    /** Appends exactly one value or null. */
    @FunctionalInterface
    public interface RowWriter {
        void append(Invocation call, int row, VectorBuilder out);
    }

    public static Kernel forEach(RowAction action) {
        return call -> {
            Register result = call.result();
            int row = 0;
            try {
                for (; row < call.count(); row++) {
                    if (!result.isNull(row)) {
                        action.apply(call, row);
                    }
                }
            } catch (ArithmeticException | DateTimeException e) {
                throw call.overflow(row);
            }
        };
    }

    public static Kernel ofLongs(LongRow function) {
        return forEach((call, row) -> call.result().longs()[row] = function.apply(call, row));
    }

    /** A kernel whose result is a new vector. */
    public static Kernel building(RowWriter writer) {
        return call -> {
            try (VectorBuilder out = call.newBuilder()) {
                out.expect(call.count());
                for (int row = 0; row < call.count(); row++) {
                    if (call.result().isNull(row)) {
                        out.appendNull();
                    } else {
                        writer.append(call, row, out);
                    }
                }
                call.setResult(out.build());
            }
        };
    }

    public static long longAt(Invocation call, int argument, int row) {
        return call.argument(argument).longs()[row];
    }

    public static double doubleAt(Invocation call, int argument, int row) {
        return call.argument(argument).doubles()[row];
    }
}
