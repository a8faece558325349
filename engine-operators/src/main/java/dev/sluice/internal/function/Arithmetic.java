package dev.sluice.internal.function;

import static dev.sluice.error.ErrorCode.DIVISION_BY_ZERO;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.expression.Literals;
import dev.sluice.internal.function.kernel.Coercions;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Kernels;
import dev.sluice.type.Type;
import java.util.List;

/** The arithmetic operators, and the types of their results. */
enum Arithmetic implements Definition {
    PLUS,
    MINUS,
    TIMES,
    DIVIDE,
    MODULO;

    /** With fewer, the rounding shows in a percentage. With more, a product of three quotients has no room for whole digits. */
    private static final int MIN_QUOTIENT_SCALE = 10;

    @Override
    public Term bind(String name, List<Term> arguments) {
        Definition.requireCount(name, arguments, 2);
        Term left = arguments.get(0);
        Term right = arguments.get(1);
        if (!left.type().isNumeric() || !right.type().isNumeric()) {
            throw Definition.mismatch(name, arguments);
        }
        Type type = Coercions.common(arguments);
        if (type.isFloatingPoint()) {
            List<Term> operands = List.of(Coercions.toFloatingPoint(left), Coercions.toFloatingPoint(right));
            return Term.call(name, type, operands, new FloatArithmetic(this));
        }
        if (!type.isInteger()) {
            type = decimalResult(Coercions.typeAmongDecimals(left), Coercions.typeAmongDecimals(right));
        }
        if (this != TIMES && this != DIVIDE) {
            left = Coercions.constantAtScale(left, type.scale());
            right = Coercions.constantAtScale(right, type.scale());
        }
        return Term.call(name, type, List.of(left, right), new ExactArithmetic(this));
    }

    static Term negate(String name, List<Term> arguments) {
        if (arguments.size() != 1 || !arguments.get(0).type().isNumeric()) {
            throw Definition.mismatch(name, arguments);
        }
        Term operand = arguments.get(0);
        Type type = operand.type();
        if (type.isFloatingPoint()) {
            return Term.call(name, type, arguments, Kernels.ofDouble(value -> -value));
        }
        Term zero = Term.constant(Literals.normalize(0, type), type);
        return Term.call("minus", type, List.of(zero, operand), new ExactArithmetic(MINUS));
    }

    boolean divides() {
        return this == DIVIDE || this == MODULO;
    }

    static SluiceException divisionByZero(Invocation call, int row) {
        return call.failure(DIVISION_BY_ZERO, "divides by zero", row);
    }

    private Type decimalResult(Type left, Type right) {
        int leftWhole = Coercions.wholeDigits(left);
        int rightWhole = Coercions.wholeDigits(right);
        int scale = Math.max(left.scale(), right.scale());
        return switch (this) {
            case PLUS, MINUS -> Coercions.decimal(Math.max(leftWhole, rightWhole) + 1, scale);
            case TIMES -> Coercions.decimal(leftWhole + rightWhole, productScale(left, right));
            case DIVIDE -> Coercions.decimal(leftWhole + right.scale(), Math.max(scale, MIN_QUOTIENT_SCALE));
            case MODULO -> Coercions.decimal(Math.min(leftWhole, rightWhole), scale);
        };
    }

    private static int productScale(Type left, Type right) {
        int scale = left.scale() + right.scale();
        if (scale > Type.MAX_PRECISION) {
            throw new SluiceException(
                    TYPE_MISMATCH,
                    "the product of " + left + " and " + right + " has more than " + Type.MAX_PRECISION
                            + " places. Cast one of them to fewer.");
        }
        return scale;
    }
}
