package dev.sluice.spark.internal.expression;

import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.when;

import dev.sluice.expression.Expression;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.type.Type;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BRound;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.Ceil;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Exp;
import org.apache.spark.sql.catalyst.expressions.Floor;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.IsNaN;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Log10;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Pow;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.ShiftLeft;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.ShiftRightUnsigned;
import org.apache.spark.sql.catalyst.expressions.Signum;
import org.apache.spark.sql.catalyst.expressions.Sqrt;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.UnaryPositive;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** Arithmetic and mathematics. Sluice's own floating point raises an error where Spark gives infinity, so it is not used. */
final class ArithmeticRules {
    private static final ScalarFunction QUOTIENT = ScalarFunction.ofDoubles("spark_divide", (dividend, divisor) -> {
        if (divisor == 0) {
            throw QueryExecutionErrors.divideByZeroError(null);
        }
        return dividend / divisor;
    });

    /** Adding zero takes the sign from -0.0. */
    private static final ScalarFunction NORMALIZE =
            ScalarFunction.ofDouble("spark_normalize", value -> Double.isNaN(value) ? Double.NaN : value + 0.0);

    /** Sluice's cast to REAL refuses a value that is too large, but passes an infinity. */
    private static final ScalarFunction TO_FLOAT = ScalarFunction.ofDouble("spark_float", value -> (float) value);

    private ArithmeticRules() {}

    static void addTo(Rules rules) {
        addOperator(rules, Add.class, "plus", (a, b) -> a + b, (a, b) -> a + b);
        addOperator(rules, Subtract.class, "minus", (a, b) -> a - b, (a, b) -> a - b);
        addOperator(rules, Multiply.class, "times", (a, b) -> a * b, (a, b) -> a * b);
        rules.add(Divide.class, ArithmeticRules::divide);
        rules.add(IntegralDivide.class, ArithmeticRules::integralDivide);
        rules.add(Remainder.class, ArithmeticRules::remainder);
        rules.add(Pmod.class, (node, translation) -> translation.borrow(withoutTry(node)));
        rules.add(UnaryMinus.class, (node, translation) -> sign("negate", node, node.failOnError(), translation));
        rules.add(Abs.class, (node, translation) -> sign("abs", node, node.failOnError(), translation));
        rules.add(UnaryPositive.class, (node, translation) -> translation.of(node.child()));
        rules.add(KnownFloatingPointNormalized.class, (node, translation) -> translation.of(node.child()));
        rules.add(
                NormalizeNaNAndZero.class,
                (node, translation) ->
                        NORMALIZE.call(translation.of(node.child())).cast(SparkTypes.of(node.dataType())));
        rules.add(BitwiseAnd.class, (node, translation) -> WordFunctions.of(node, translation, (a, b) -> a & b));
        rules.add(BitwiseOr.class, (node, translation) -> WordFunctions.of(node, translation, (a, b) -> a | b));
        rules.add(BitwiseXor.class, (node, translation) -> WordFunctions.of(node, translation, (a, b) -> a ^ b));
        rules.add(Round.class, ArithmeticRules::round);
        rules.borrow(List.of(
                BRound.class,
                Floor.class,
                Ceil.class,
                Signum.class,
                Sqrt.class,
                Exp.class,
                Pow.class,
                org.apache.spark.sql.catalyst.expressions.Log.class,
                Log10.class,
                IsNaN.class,
                ShiftLeft.class,
                ShiftRight.class,
                ShiftRightUnsigned.class));
    }

    /** The nearest REAL, which may be infinite. */
    static Expression toFloat(Expression value) {
        return TO_FLOAT.call(value).cast(Type.REAL);
    }

    private static void addOperator(
            Rules rules,
            Class<? extends BinaryArithmetic> kind,
            String name,
            LongBinaryOperator wrapping,
            DoubleBinaryOperator floating) {
        ScalarFunction ofDoubles = ScalarFunction.ofDoubles("spark_" + name, floating);
        rules.add(kind, (node, translation) -> {
            boolean ansi = withoutTry(node).failOnError();
            Object[] operands = translation.operands(node).toArray();
            return switch (SparkTypes.of(node.dataType()).kind()) {
                case DOUBLE -> ofDoubles.call(operands);
                case REAL -> toFloat(ofDoubles.call(operands));
                case BIGINT -> ansi ? call(name, operands) : WordFunctions.of(node, translation, wrapping);
                case INTEGER ->
                    ansi
                            ? call(name, operands)
                            : WordFunctions.of(node, translation, (a, b) -> (int) wrapping.applyAsLong(a, b));
                case DECIMAL -> DecimalRules.sumOrProduct(name, node, translation);
                default -> translation.borrow(node);
            };
        });
    }

    private static Expression divide(Divide node, Translation translation) {
        List<Expression> operands = translation.operands(withoutTry(node));
        Expression divisor = node.failOnError() ? operands.get(1) : call("nullif", operands.get(1), 0);
        if (node.dataType().equals(DataTypes.DoubleType)) {
            return QUOTIENT.call(operands.get(0), divisor);
        }
        return DecimalRules.divide(node, translation);
    }

    private static Expression integralDivide(IntegralDivide node, Translation translation) {
        return withoutTry(node).failOnError() && node.left().dataType().equals(DataTypes.LongType)
                ? call("divide", translation.operands(node).toArray())
                : translation.borrow(node);
    }

    /** A zero divisor gives null, or an error other than a quotient's. */
    private static Expression remainder(Remainder node, Translation translation) {
        Expression bySpark = translation.borrow(withoutTry(node));
        if (!SparkTypes.of(node.dataType()).isInteger()) {
            return bySpark;
        }
        List<Expression> operands = translation.operands(node);
        return when(operands.get(1).eq(0), bySpark).otherwise(operands.get(0).modulo(operands.get(1)));
    }

    /** To round a decimal after its point is to cast it. */
    private static Expression round(Round node, Translation translation) {
        return node.dataType() instanceof DecimalType
                        && node.scale() instanceof Literal scale
                        && scale.value() instanceof Integer places
                        && places >= 0
                ? CastRules.fit(translation.of(node.child()), node, translation)
                : translation.borrow(node);
    }

    /** Spark wraps integers without ANSI, has other errors for narrow ones, and rounds long decimals. */
    private static Expression sign(String function, UnaryExpression node, boolean ansi, Translation translation) {
        Type type = SparkTypes.of(node.dataType());
        return type.isFloatingPoint()
                        || (ansi && (type.equals(Type.INTEGER) || type.equals(Type.BIGINT)))
                        || (type.kind() == Type.Kind.DECIMAL && type.precision() <= DecimalRules.UNROUNDED_DIGITS)
                ? call(function, translation.of(node.child())).cast(type)
                : translation.borrow(node);
    }

    private static BinaryArithmetic withoutTry(BinaryArithmetic node) {
        if (node.evalMode().equals(EvalMode.TRY())) {
            throw new Unsupported("try_" + node.prettyName() + " is not supported");
        }
        return node;
    }
}
