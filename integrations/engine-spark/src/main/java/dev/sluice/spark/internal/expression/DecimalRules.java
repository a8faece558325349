package dev.sluice.spark.internal.expression;

import static dev.sluice.dsl.Expressions.call;

import dev.sluice.expression.Expression;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInSum;
import org.apache.spark.sql.catalyst.expressions.DecimalDivideWithOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.jspecify.annotations.Nullable;

/**
 * Decimal arithmetic. Spark rounds the exact result once, half up, to a type of its own choosing. Sluice's built-ins are used
 * where they can hold that exact result, or round it at the same place.
 */
final class DecimalRules {
    /** Spark rounds a longer decimal when it changes its sign. */
    static final int UNROUNDED_DIGITS = 34;

    /** The fewest places that Sluice gives a quotient. */
    private static final int QUOTIENT_SCALE = 10;

    private static final int LONG_DIGITS = 19;

    private DecimalRules() {}

    static void addTo(Rules rules) {
        rules.add(
                UnscaledValue.class,
                (node, translation) -> SparkTypes.of(node.child().dataType()).precision() < LONG_DIGITS
                        ? WordFunctions.of(node, translation, (unscaled, same) -> unscaled)
                        : translation.borrow(node));
        rules.add(MakeDecimal.class, DecimalRules::makeDecimal);
        rules.add(
                CheckOverflow.class,
                (node, translation) -> CastRules.fit(translation.of(node.child()), node, translation));
        rules.add(
                CheckOverflowInSum.class,
                (node, translation) -> CastRules.fit(translation.of(node.child()), node, translation));
        rules.add(DecimalDivideWithOverflowCheck.class, DecimalRules::average);
    }

    static Expression sumOrProduct(String function, BinaryArithmetic node, Translation translation) {
        Type left = SparkTypes.of(node.left().dataType());
        Type right = SparkTypes.of(node.right().dataType());
        Type result = SparkTypes.of(node.dataType());
        boolean product = node instanceof Multiply;
        int scale = product ? left.scale() + right.scale() : Math.max(left.scale(), right.scale());
        int whole =
                product ? wholeDigits(left) + wholeDigits(right) : Math.max(wholeDigits(left), wholeDigits(right)) + 1;
        boolean alwaysFits = whole + scale <= Type.MAX_PRECISION && whole <= wholeDigits(result);
        boolean overflowsAlike = scale == result.scale() && node.failOnError();
        return alwaysFits || overflowsAlike
                ? call(function, translation.operands(node).toArray()).cast(result)
                : translation.borrow(node);
    }

    static Expression divide(Divide node, Translation translation) {
        Expression quotient = node.failOnError() ? quotient(node, translation.operands(node)) : null;
        return quotient != null ? quotient.cast(SparkTypes.of(node.dataType())) : translation.borrow(node);
    }

    static int wholeDigits(Type decimal) {
        return decimal.precision() - decimal.scale();
    }

    private static Expression average(DecimalDivideWithOverflowCheck node, Translation translation) {
        Expression quotient = quotient(node, translation.operands(node));
        return quotient != null ? CastRules.fit(quotient, node, translation) : translation.borrow(node);
    }

    /** The quotient, rounded to the node's scale, or null if Sluice's types have no room for it. */
    private static @Nullable Expression quotient(BinaryExpression node, List<Expression> operands) {
        Type left = SparkTypes.of(node.left().dataType());
        Type right = SparkTypes.of(node.right().dataType());
        int scale = SparkTypes.of(node.dataType()).scale();
        // To round at fewer places than Sluice would, divide a number that many places smaller, and move the point
        // back.
        int places = Math.max(scale, Math.max(QUOTIENT_SCALE, right.scale()));
        int shift = places - scale;
        if (left.scale() > scale || wholeDigits(left) + right.scale() + places > Type.MAX_PRECISION) {
            return null;
        }
        Expression dividend = movePoint(operands.get(0), -shift);
        if (places > Math.max(QUOTIENT_SCALE, right.scale())) {
            dividend = dividend.cast(Type.decimal(wholeDigits(left) + places, places));
        }
        return movePoint(dividend.dividedBy(operands.get(1)), shift);
    }

    private static Expression makeDecimal(MakeDecimal node, Translation translation) {
        Expression whole = translation.of(node.child()).cast(Type.decimal(LONG_DIGITS, 0));
        return CastRules.fit(movePoint(whole, -node.scale()), node, translation);
    }

    private static Expression movePoint(Expression value, int placesRight) {
        return placesRight == 0 ? value : value.times(BigDecimal.ONE.movePointRight(placesRight));
    }
}
