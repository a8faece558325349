package dev.sluice.internal.function.math;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.internal.function.kernel.RowKernels.longAt;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.BOOLEAN;
import static dev.sluice.type.Type.DOUBLE;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.internal.function.kernel.RowKernels;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/** The catalog of functions of numbers. */
public final class MathFunctions {
    private static final List<Type> ONE = List.of(DOUBLE);
    private static final List<Type> TWO = List.of(DOUBLE, DOUBLE);
    private static final List<Type> INTEGERS = List.of(BIGINT, BIGINT);
    private static final String SAME = "as x";

    private MathFunctions() {}

    public static Family family() {
        Family math = new Family("Mathematics")
                .add("abs(x number)", SAME, "The absolute value.", Signs::abs)
                .add("sign(x number)", "INTEGER, or as a floating-point x", "-1, 0 or 1.", Signs::sign)
                .add("floor(x number)", SAME, "The nearest whole number at or below.", Rounding.FLOOR)
                .add("ceil(x number)", SAME, "The nearest whole number at or above.", Rounding.CEILING)
                .alias("ceiling", "ceil")
                .add(
                        "round(x number[, places integer literal])",
                        SAME,
                        "Rounds half away from zero; a floating-point number without `places`, half to even.",
                        Rounding.NEAREST)
                .add("trunc(x number[, places integer literal])", SAME, "Rounds toward zero.", Rounding.TOWARD_ZERO);
        addPowers(math);
        addAngles(math);
        addIntegers(math);
        return math.add("is_nan(x)", ONE, BOOLEAN, "Whether `x` is NaN.", test(Double::isNaN))
                .add("is_finite(x)", ONE, BOOLEAN, "Whether `x` is neither infinite nor NaN.", test(Double::isFinite))
                .add(
                        "random()",
                        "DOUBLE",
                        "A new number from 0 up to 1 for each row.",
                        Definition.of(List.of(), DOUBLE, MathFunctions::random).nondeterministic());
    }

    private static void addPowers(Family math) {
        math.add("sqrt(x)", ONE, DOUBLE, "The square root.", checked(Math::sqrt))
                .add("cbrt(x)", ONE, DOUBLE, "The cube root.", checked(Math::cbrt))
                .add("exp(x)", ONE, DOUBLE, "e to the power `x`.", checked(Math::exp))
                .add("power(x, y)", TWO, DOUBLE, "`x` to the power `y`.", checkedPair(MathFunctions::power))
                .alias("pow", "power")
                .add("ln(x)", ONE, DOUBLE, "The natural logarithm.", checked(MathFunctions::ln))
                .add("log2(x)", ONE, DOUBLE, "The logarithm to base 2.", checked(x -> ln(x) / Math.log(2)))
                .add(
                        "log10(x)",
                        ONE,
                        DOUBLE,
                        "The logarithm to base 10.",
                        checked(x -> x == 0 ? Double.NaN : Math.log10(x)))
                .alias("log", "log10")
                .add(
                        "log(base, x)",
                        TWO,
                        DOUBLE,
                        "The logarithm to a base.",
                        checkedPair((base, x) -> ln(x) / ln(base)));
    }

    private static void addAngles(Family math) {
        math.add(
                        "pi()",
                        List.of(),
                        DOUBLE,
                        "3.14159...",
                        call -> Arrays.fill(call.result().doubles(), Math.PI))
                .add("degrees(radians)", ONE, DOUBLE, "An angle in degrees.", checked(Math::toDegrees))
                .add("radians(degrees)", ONE, DOUBLE, "An angle in radians.", checked(Math::toRadians))
                .add("sin(x)", ONE, DOUBLE, "The sine.", checked(Math::sin))
                .add("cos(x)", ONE, DOUBLE, "The cosine.", checked(Math::cos))
                .add("tan(x)", ONE, DOUBLE, "The tangent.", checked(Math::tan))
                .add("asin(x)", ONE, DOUBLE, "The inverse sine.", checked(Math::asin))
                .add("acos(x)", ONE, DOUBLE, "The inverse cosine.", checked(Math::acos))
                .add("atan(x)", ONE, DOUBLE, "The inverse tangent.", checked(Math::atan))
                .add("atan2(y, x)", TWO, DOUBLE, "The angle of the point (`x`, `y`).", checkedPair(Math::atan2))
                .add("sinh(x)", ONE, DOUBLE, "The hyperbolic sine.", checked(Math::sinh))
                .add("cosh(x)", ONE, DOUBLE, "The hyperbolic cosine.", checked(Math::cosh))
                .add("tanh(x)", ONE, DOUBLE, "The hyperbolic tangent.", checked(Math::tanh));
    }

    private static void addIntegers(Family math) {
        math.add("gcd(a, b)", INTEGERS, BIGINT, "The greatest common divisor.", integers(MathFunctions::gcd))
                .add("lcm(a, b)", INTEGERS, BIGINT, "The least common multiple.", integers(MathFunctions::lcm))
                .add("bitwise_and(a, b)", INTEGERS, BIGINT, "`a & b`", integers((a, b) -> a & b))
                .add("bitwise_or(a, b)", INTEGERS, BIGINT, "The bits set in either.", integers((a, b) -> a | b))
                .add("bitwise_xor(a, b)", INTEGERS, BIGINT, "The bits set in one alone.", integers((a, b) -> a ^ b))
                .add(
                        "shift_left(a, bits)",
                        INTEGERS,
                        BIGINT,
                        "`a << bits`, with `bits` modulo 64.",
                        integers((a, b) -> a << b))
                .add(
                        "shift_right(a, bits)",
                        INTEGERS,
                        BIGINT,
                        "`a >> bits`, with `bits` modulo 64.",
                        integers((a, b) -> a >> b));
    }

    private static double ln(double x) {
        return x == 0 ? Double.NaN : Math.log(x);
    }

    /** Java has 1 to an infinite or NaN power undefined, where C and SQL have 1. */
    private static double power(double x, double y) {
        return x == 1 || (x == -1 && Double.isInfinite(y)) ? 1 : Math.pow(x, y);
    }

    private static long gcd(long a, long b) {
        return b == 0 ? Math.absExact(a) : gcd(b, a % b);
    }

    private static long lcm(long a, long b) {
        return a == 0 || b == 0 ? 0 : Math.absExact(Math.multiplyExact(a / gcd(a, b), b));
    }

    private static void random(Invocation call) {
        double[] out = call.result().doubles();
        for (int row = 0; row < call.count(); row++) {
            out[row] = ThreadLocalRandom.current().nextDouble();
        }
    }

    private static Kernel integers(LongBinaryOperator function) {
        return RowKernels.ofLongs((call, row) -> function.applyAsLong(longAt(call, 0, row), longAt(call, 1, row)));
    }

    private static Kernel test(DoublePredicate predicate) {
        return RowKernels.ofLongs((call, row) -> predicate.test(RowKernels.doubleAt(call, 0, row)) ? 1 : 0);
    }

    private static Kernel checked(DoubleUnaryOperator function) {
        return checkedPair((x, same) -> function.applyAsDouble(x));
    }

    /** A NaN that no argument brought is outside the function's domain, and such an infinity is an overflow. */
    private static Kernel checkedPair(DoubleBinaryOperator function) {
        return call -> {
            double[] first = call.argument(0).doubles();
            double[] last = call.argument(call.argumentCount() - 1).doubles();
            double[] out = call.result().doubles();
            for (int row = 0; row < call.count(); row++) {
                out[row] = function.applyAsDouble(first[row], last[row]);
                if (!Double.isFinite(out[row]) && !call.result().isNull(row)) {
                    requireCause(call, row, first[row], last[row]);
                }
            }
        };
    }

    private static void requireCause(Invocation call, int row, double first, double last) {
        if (!Double.isNaN(call.result().doubles()[row])) {
            if (Double.isFinite(first) && Double.isFinite(last)) {
                throw call.overflow(row);
            }
        } else if (!Double.isNaN(first) && !Double.isNaN(last)) {
            throw call.failure(INVALID_ARGUMENT, "is not defined for the value", row);
        }
    }
}
