package dev.sluice.internal.function;

import static dev.sluice.error.ErrorCode.FUNCTION_FAILED;
import static java.util.Objects.requireNonNull;

import dev.sluice.batch.Column;
import dev.sluice.error.ErrorCategory;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The kernels around users' code. Whatever that throws, and a result other than it declared, names the function. */
public final class UserKernels {
    private UserKernels() {}

    /** What a user's function is to the binder: itself, whatever other function has its name. */
    public static Definition define(String name, List<Type> parameters, Type result, Kernel kernel) {
        Kernel guarded = guarded(name, kernel);
        Definition definition = Definition.of(parameters, result, guarded);
        // The suffix keeps a function that is named as an operator from being rewritten as one.
        return (called, arguments) -> {
            List<Term> widened = definition.bind(called, arguments).arguments();
            return Term.call(called + "()", result, widened, guarded).identifiedBy(guarded);
        };
    }

    /** Calls a function with the Java values of each row that has no null. */
    public static Kernel ofValues(Function<Object[], @Nullable Object> function) {
        return call -> withArguments(call, columns -> {
            try (VectorBuilder out = call.newBuilder()) {
                Object[] values = new Object[columns.size()];
                for (int row = 0; row < call.count(); row++) {
                    call.stopIfCancelled();
                    if (call.result().isNull(row)) {
                        out.appendNull();
                        continue;
                    }
                    for (int i = 0; i < values.length; i++) {
                        values[i] = requireNonNull(columns.get(i).get(row));
                    }
                    JavaValues.append(out, function.apply(values));
                }
                call.setResult(out.build());
            }
        });
    }

    /** With one argument, the function is given it twice. */
    public static Kernel ofLongs(LongBinaryOperator function) {
        return call -> {
            long[] left = call.argument(0).longs();
            long[] right = call.argument(call.argumentCount() - 1).longs();
            long[] out = call.result().longs();
            for (int row = 0; row < call.count(); row++) {
                out[row] = call.result().isNull(row) ? 0 : function.applyAsLong(left[row], right[row]);
            }
        };
    }

    /** With one argument, the function is given it twice. */
    public static Kernel ofDoubles(DoubleBinaryOperator function) {
        return call -> {
            double[] left = call.argument(0).doubles();
            double[] right = call.argument(call.argumentCount() - 1).doubles();
            double[] out = call.result().doubles();
            for (int row = 0; row < call.count(); row++) {
                out[row] = call.result().isNull(row) ? 0 : function.applyAsDouble(left[row], right[row]);
            }
        };
    }

    /** Lends the arguments to a function as columns, and takes over the column that it returns. */
    public static Kernel ofColumns(BiFunction<Invocation, List<Column>, @Nullable Column> function) {
        return call -> withArguments(call, columns -> {
            try (Column column = function.apply(call, columns)) {
                Type type = call.result().type();
                if (column == null || !column.type().equals(type) || column.size() != call.count()) {
                    throw new IllegalStateException(
                            "it returned " + column + " for " + call.count() + " rows of " + type);
                }
                try (Vector values = Batches.share(column)) {
                    call.setResult(Vectors.flatten(call.pool(), values));
                }
            }
        });
    }

    private static void withArguments(Invocation call, Consumer<List<Column>> action) {
        List<Column> columns = new ArrayList<>();
        try {
            for (int i = 0; i < call.argumentCount(); i++) {
                columns.add(Batches.wrap(call.argument(i).toVector(call.pool(), call.count())));
            }
            action.accept(List.copyOf(columns));
        } finally {
            columns.forEach(Column::close);
        }
    }

    private static Kernel guarded(String name, Kernel kernel) {
        return call -> {
            try {
                kernel.apply(call);
            } catch (Exception | AssertionError | LinkageError | StackOverflowError e) {
                if (e instanceof SluiceException coded && coded.category() == ErrorCategory.RESOURCE) {
                    throw coded.in("function " + name);
                }
                throw new SluiceException(FUNCTION_FAILED, "function " + name + " failed", e);
            }
        };
    }
}
