package dev.sluice.spark.internal.expression;

import static dev.sluice.dsl.Expressions.coalesce;

import dev.sluice.expression.Expression;
import dev.sluice.type.Type;
import org.apache.spark.sql.catalyst.expressions.Cast;

/** Casts. Those of text, of times and of fractions to integers all differ from Sluice's somewhere, and are borrowed. */
final class CastRules {
    private CastRules() {}

    static void addTo(Rules rules) {
        rules.add(Cast.class, CastRules::cast);
    }

    /** Whether Sluice's cast gives Spark's value for every input, and so neither fails. */
    static boolean alwaysFits(Type from, Type to) {
        if (from.equals(to)) {
            return true;
        }
        return switch (to.kind()) {
            case DOUBLE -> from.isNumeric();
            case VARCHAR -> from.isInteger() || from.equals(Type.BOOLEAN);
            case TINYINT, SMALLINT, INTEGER, BIGINT ->
                from.equals(Type.BOOLEAN) || (from.isInteger() && wholeDigits(from) < wholeDigits(to));
            // Rounding may carry into another digit.
            case DECIMAL -> isExact(from) && wholeDigits(from) + (to.scale() < from.scale() ? 1 : 0) <= wholeDigits(to);
            default -> false;
        };
    }

    /** An exact number in the type of a node. Where it does not fit, Spark evaluates the node: to an error, a null or a wrapped value. */
    static Expression fit(
            Expression value, org.apache.spark.sql.catalyst.expressions.Expression node, Translation translation) {
        return coalesce(value.tryCast(SparkTypes.of(node.dataType())), translation.borrow(node));
    }

    private static Expression cast(Cast node, Translation translation) {
        Type from = SparkTypes.of(node.child().dataType());
        Type to = SparkTypes.of(node.dataType());
        Expression value = translation.of(node.child());
        if (alwaysFits(from, to)) {
            return value.cast(to);
        }
        if (isExact(from) && (to.kind() == Type.Kind.DECIMAL || (to.isInteger() && from.scale() == 0))) {
            return fit(value, node, translation);
        }
        if (from.equals(Type.DOUBLE) && to.equals(Type.REAL)) {
            return ArithmeticRules.toFloat(value);
        }
        if (from.equals(Type.BINARY)) {
            throw new Unsupported("a cast of BINARY may give a string that is not valid UTF-8");
        }
        return translation.borrow(node);
    }

    private static boolean isExact(Type type) {
        return type.isNumeric() && !type.isFloatingPoint();
    }

    private static int wholeDigits(Type exact) {
        return switch (exact.kind()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INTEGER -> 10;
            case BIGINT -> 19;
            default -> DecimalRules.wholeDigits(exact);
        };
    }
}
