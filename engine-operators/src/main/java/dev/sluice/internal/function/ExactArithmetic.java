package dev.sluice.internal.function;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.function.kernel.Decimals;
import dev.sluice.internal.function.kernel.LongLoops;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Arithmetic on integers and decimals, in the cheapest of three ways that gives the exact answer. A batch is tried in
 * 64 bits. If anything overflows it is redone row by row in 128 bits, and the rows that may not fit those, or that
 * divide, go through {@link BigDecimal}, which alone raises errors.
 */
record ExactArithmetic(Arithmetic operator) implements Kernel {
    @Override
    public void apply(Invocation call) {
        if (inLongs(call)) {
            return;
        }
        Register result = call.result();
        boolean tryWide = Layout.of(result.type()) == Layout.WIDE_DECIMAL && !operator.divides();
        for (int row = 0; row < call.count(); row++) {
            if (!result.isNull(row) && !(tryWide && inWideIntegers(call, row))) {
                Decimals.store(call, row, compute(call, row));
            }
        }
        result.narrow();
    }

    private boolean inLongs(Invocation call) {
        Register result = call.result();
        int count = call.count();
        try (Register leftRoom = call.scratch();
                Register rightRoom = call.scratch()) {
            long[] left = Decimals.scaledUp(call.argument(0), leftShift(call), leftRoom, count);
            long[] right = Decimals.scaledUp(call.argument(1), rightShift(call), rightRoom, count);
            if (left == null || right == null) {
                return false;
            }
            long[] out = result.longs();
            boolean isInteger = result.type().isInteger();
            boolean exact = switch (operator) {
                case PLUS -> LongLoops.add(left, right, out, count);
                case MINUS -> LongLoops.subtract(left, right, out, count);
                case TIMES -> LongLoops.multiply(left, right, out, count);
                case DIVIDE -> LongLoops.divide(left, right, !isInteger, result.nulls(), out, count);
                case MODULO -> LongLoops.remainder(left, right, result.nulls(), out, count);
            };
            // A decimal result has all the digits that it can need, or else more than a long has.
            return exact && (!isInteger || Decimals.inRange(result, count));
        }
    }

    private boolean inWideIntegers(Invocation call, int row) {
        Register left = call.argument(0);
        Register right = call.argument(1);
        return operator == Arithmetic.TIMES
                ? WideArithmetic.multiply(left, right, call.result(), row)
                : WideArithmetic.add(left, right, operator == Arithmetic.MINUS, call.result(), row);
    }

    private BigDecimal compute(Invocation call, int row) {
        BigDecimal left = Decimals.get(call.argument(0), row);
        BigDecimal right = Decimals.get(call.argument(1), row);
        if (operator.divides() && right.signum() == 0) {
            throw Arithmetic.divisionByZero(call, row);
        }
        Type type = call.result().type();
        return switch (operator) {
            case PLUS -> left.add(right);
            case MINUS -> left.subtract(right);
            case TIMES -> left.multiply(right);
            case DIVIDE ->
                left.divide(right, type.scale(), type.isInteger() ? RoundingMode.DOWN : RoundingMode.HALF_UP);
            case MODULO -> left.remainder(right);
        };
    }

    /** The zeros that the left operand needs for the unscaled result to come out at the result's scale. */
    private int leftShift(Invocation call) {
        int shift = call.result().type().scale() - call.argument(0).type().scale();
        return switch (operator) {
            case TIMES -> 0;
            case DIVIDE -> shift + call.argument(1).type().scale();
            default -> shift;
        };
    }

    private int rightShift(Invocation call) {
        return operator == Arithmetic.TIMES || operator == Arithmetic.DIVIDE
                ? 0
                : call.result().type().scale() - call.argument(1).type().scale();
    }
}
