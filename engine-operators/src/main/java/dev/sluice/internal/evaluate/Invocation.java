package dev.sluice.internal.evaluate;

import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.StringJoiner;

/** What a {@link Kernel} works on. Valid for one call, on one thread. */
public final class Invocation {
    private final Term term;
    private final Frame frame;
    private final Register[] arguments;
    private final Register result;
    private final int count;

    Invocation(Term term, Frame frame, Register[] arguments, Register result, int count) {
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

    /** A register for values on the way to the result, which the kernel closes. */
    public Register scratch() {
        return frame.register(Type.BIGINT, count);
    }

    /** The error for a row whose result the type cannot hold. */
    public SluiceException overflow(int row) {
        return failure(NUMERIC_OVERFLOW, "does not fit " + term.type(), row);
    }

    /** An error that names the expression and shows the arguments of one row. */
    public SluiceException failure(ErrorCode code, String problem, int row) {
        StringJoiner values = new StringJoiner(", ");
        for (Register argument : arguments) {
            try (Vector vector = argument.toVector(frame.pool(), row + 1)) {
                values.add(SyntaxText.shortened(SyntaxText.value(JavaValues.get(vector, row))));
            }
        }
        return SluiceException.withData(code, term + " " + problem, values.toString());
    }
}
