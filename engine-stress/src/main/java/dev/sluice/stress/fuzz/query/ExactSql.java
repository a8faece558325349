package dev.sluice.stress.fuzz.query;

import static java.util.stream.Collectors.joining;

import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQL that makes DuckDB compute what PostgreSQL does, where its own operator would not. */
final class ExactSql {
    private static final int MOST_DIGITS = Type.MAX_PRECISION;

    private ExactSql() {}

    /** The digits before the point that a value of an exact type may have. */
    static int wholeDigits(Type type) {
        return switch (type.kind()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INTEGER -> 10;
            case BIGINT -> 19;
            default -> type.precision() - type.scale();
        };
    }

    /** One of {@code + - * / %} on two numbers, or null if 128 bits cannot hold the steps to a decimal result. */
    static @Nullable String arithmetic(String operator, Term left, Term right, Type result) {
        if (result.kind() == Type.Kind.DECIMAL) {
            return decimal(operator, left, right, result);
        }
        String first = left.sqlAs(result);
        String second = right.sqlAs(result);
        String plain = "(" + first + " " + operator + " " + second + ")";
        if (!operator.equals("%")) {
            return result.isInteger() ? plain : finite(plain, List.of(first, second));
        }
        return result.isInteger()
                ? "(" + first + "::HUGEINT % " + second + ")"
                : "CASE WHEN " + second + " = 0 AND " + first + " IS NOT NULL THEN error('zero') ELSE " + plain
                        + " END";
    }

    /** An infinity from finite arguments is an overflow. */
    static String finite(String result, List<String> arguments) {
        return arguments.stream()
                .map(argument -> " AND isfinite(" + argument + ")")
                .collect(joining(
                        "", "CASE WHEN isinf(" + result + ")", " THEN error('overflow') ELSE " + result + " END"));
    }

    /** A decimal quotient rounded half away from zero, where DuckDB gives a DOUBLE; null as for {@link #arithmetic}. */
    static @Nullable String quotient(String dividend, Type dividendType, String divisor, Type divisorType, int scale) {
        int shift = scale + divisorType.scale() - dividendType.scale();
        if (wholeDigits(dividendType) + dividendType.scale() + shift >= MOST_DIGITS) {
            return null;
        }
        // One more digit is computed, and the cast to the result's type rounds it off.
        String digits = unscaled(dividend) + " * '1" + "0".repeat(shift + 1) + "'::HUGEINT // " + unscaled(divisor);
        return "(CAST(" + digits + " AS DECIMAL(38,0)) * '1e-" + (scale + 1) + "'::DECIMAL(38," + (scale + 1) + "))";
    }

    private static @Nullable String decimal(String operator, Term left, Term right, Type result) {
        if (operator.equals("/")) {
            return quotient(left.sql(), left.type(), right.sql(), right.type(), result.scale());
        }
        if (operator.equals("*")) {
            return "(" + widest(left, left.type().scale()) + " * "
                    + widest(right, right.type().scale()) + ")";
        }
        return fitTogether(left.type(), right.type())
                ? "(" + widest(left, result.scale()) + " " + operator + " " + widest(right, result.scale()) + ")"
                : null;
    }

    /** Whether some type holds every value of two numeric types. */
    static boolean fitTogether(Type one, Type other) {
        return Math.max(wholeDigits(one), wholeDigits(other)) + Math.max(one.scale(), other.scale()) <= MOST_DIGITS;
    }

    private static String widest(Term term, int scale) {
        return term.sqlAs(Type.decimal(MOST_DIGITS, scale));
    }

    private static String unscaled(String number) {
        return "replace(CAST(" + number + " AS VARCHAR), '.', '')::HUGEINT";
    }
}
