package dev.sluice.internal.evaluate;

import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;

import dev.sluice.error.ErrorCategory;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.operator.TaskContext;
import dev.sluice.type.Type;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a {@link Kernel} works on. Valid for one call, on one thread. */
public final class Invocation {
    private final CallStep step;
    private final Term term;
    private final Frame frame;
    private final Register[] arguments;
    private final Register result;
    private final int count;
    private boolean lenient;

    Invocation(CallStep step, Term term, Frame frame, Register[] arguments, Register result, int count) {
        this.step = step;
        this.term = term;
        this.frame = frame;
        this.arguments = arguments;
        this.result = result;
        this.count = count;
    }

    /** The number of rows; at least one. */
    public int count() {
        return count;
    }

    /** Borrowed, and never to be written to. */
    public Register argument(int index) {
        return arguments[index];
    }

    public Register result() {
        return result;
    }

    public int argumentCount() {
        return arguments.length;
    }

    /** Whether an argument is the same in every row of the task: a literal, a parameter, or made of those. */
    public boolean isConstant(int index) {
        return term.arguments().get(index).form() == Term.Form.CONSTANT;
    }

    /** The Java value of one argument in one row. It allocates, so it is for preparing and for rare paths. */
    public @Nullable Object value(int index, int row) {
        Register argument = arguments[index];
        try (Register one = frame.gather(argument, new int[] {row}, 1);
                Vector vector = one.toVector(frame.pool(), 1)) {
            return JavaValues.get(vector, 0);
        }
    }

    /**
     * Heap state that this driver keeps for this call from batch to batch, such as a compiled pattern. It is made
     * when first asked for, so a faulty constant fails only if a row reaches it.
     */
    public <T> T prepared(Class<T> kind, Supplier<T> maker) {
        return kind.cast(step.prepared(maker));
    }

    /** The source of the time zone and of the host's attributes. */
    public TaskContext task() {
        return term.task();
    }

    /** For a kernel whose rows may take long: throws if the task has ended. */
    public void stopIfCancelled() {
        stopIfCancelled(task());
    }

    public static void stopIfCancelled(TaskContext task) {
        if (task.isCancelled()) {
            throw new SluiceException(ErrorCode.CANCELED, "the task ended while a function ran");
        }
    }

    public Pool pool() {
        return frame.pool();
    }

    /** A builder for the result's type, which the kernel closes. See {@link #setResult}. */
    public VectorBuilder newBuilder() {
        return VectorBuilder.of(frame.pool(), result.type());
    }

    /** Takes over a vector with a value or a null for every row, and makes it the whole result. */
    public void setResult(FlatVector values) {
        result.adopt(values);
    }

    /** A register for values on the way to the result, which the kernel closes. */
    public Register scratch() {
        return frame.register(Type.BIGINT, count);
    }

    /** Runs a kernel of one argument over the first values of a vector, for a result that the caller closes. */
    public FlatVector applyTo(Kernel kernel, FlatVector values, int[] positions, int valueCount, Type resultType) {
        try (Register argument = frame.load(values, positions, valueCount);
                Register converted = applyTo(kernel, argument, resultType, valueCount)) {
            return converted.toVector(frame.pool(), valueCount);
        }
    }

    /** Runs a kernel of one argument, and makes null each row whose value it refuses. */
    public void applyLeniently(Kernel kernel) {
        lenient = true;
        try {
            kernel.apply(this);
            return;
        } catch (SluiceException e) {
            requireRefusal(e);
        }
        for (int row = 0; row < count; row++) {
            int[] slot = {row};
            try (Register argument = frame.gather(arguments[0], slot, 1);
                    Register converted = applyTo(kernel, argument, result.type(), 1)) {
                result.copy(converted, Rows.all(1), slot, 1);
            } catch (SluiceException e) {
                requireRefusal(e);
                makeNull(row);
            }
        }
    }

    /** Throws the {@link #failure}, but under {@link #applyLeniently} makes the row null, which is far quicker. */
    public void refuse(ErrorCode code, String problem, int row) {
        if (!lenient) {
            throw failure(code, problem, row);
        }
        makeNull(row);
    }

    /** The error for a row whose result the type cannot hold. */
    public SluiceException overflow(int row) {
        return failure(NUMERIC_OVERFLOW, "does not fit " + result.type(), row);
    }

    /** An error that names the expression and shows the arguments of one row. */
    public SluiceException failure(ErrorCode code, String problem, int row) {
        StringJoiner values = new StringJoiner(", ");
        for (int i = 0; i < arguments.length; i++) {
            values.add(SyntaxText.shortened(SyntaxText.value(value(i, row))));
        }
        return SluiceException.withData(code, term + " " + problem, values.toString());
    }

    private Register applyTo(Kernel kernel, Register argument, Type resultType, int valueCount) {
        Register converted = frame.register(resultType, valueCount);
        try (converted) {
            converted.addNulls(argument);
            kernel.apply(new Invocation(step, term, frame, new Register[] {argument}, converted, valueCount));
            converted.share(argument);
            return converted.retain();
        }
    }

    private void makeNull(int row) {
        result.allowNulls()[row] = true;
        result.ints()[row] = 0;
    }

    private static void requireRefusal(SluiceException failure) {
        if (failure.category() != ErrorCategory.USER || failure.code() == ErrorCode.LIMIT_EXCEEDED) {
            throw failure;
        }
    }
}
