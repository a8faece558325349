package dev.sluice.spark.internal.step;

import static dev.sluice.dsl.Expressions.and;
import static dev.sluice.dsl.Expressions.coalesce;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.Expressions.when;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.spark.internal.expression.SparkExpressions;
import dev.sluice.spark.internal.expression.SparkTypes;
import dev.sluice.spark.internal.expression.Unsupported;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DecimalType;
import scala.Enumeration;

/**
 * Fills the buffers of Spark's aggregate functions. It collects the aggregates that Sluice must compute, and gives each column of a
 * buffer as an expression of their results.
 *
 * <table>
 *   <caption>Spark's buffers</caption>
 *   <tr><td>count<td>the count
 *   <tr><td>min, max, and sum of integers or floating point<td>the value, or null for no rows
 *   <tr><td>sum of decimals<td>the sum, which is zero for no rows and null after an overflow; whether there were no rows
 *   <tr><td>avg<td>such a sum; the count
 * </table>
 */
final class Buffers {
    /** No count of rows takes the sum of such decimals past 38 digits, where Sluice fails and Spark, without ANSI, gives null. */
    private static final int SAFE_DIGITS = 19;

    private static final ScalarFunction WRAP =
            ScalarFunction.of("spark_wrap", Type.decimal(Type.MAX_PRECISION, 0), Type.BIGINT, BigDecimal::longValue);

    private static final ScalarFunction SIGN = ScalarFunction.ofDouble("spark_sign", value -> Math.copySign(1, value));

    private final List<Aggregate> aggregates = new ArrayList<>();

    List<Aggregate> aggregates() {
        return aggregates;
    }

    /** The buffer of a call, from rows of its arguments. */
    List<Expression> update(AggregateExpression call, RowType input) {
        AggregateFunction function = check(call.aggregateFunction());
        Expression filter =
                call.filter().isDefined() ? SparkExpressions.of(call.filter().get(), input) : null;
        Function<Aggregate, Expression> of = aggregate -> add(filter == null ? aggregate : aggregate.filter(filter));
        var arguments = asJava(function.children());
        if (function instanceof Count) {
            // Spark does not evaluate an argument that cannot be null.
            List<Expression> nullable = arguments.stream()
                    .filter(argument -> argument.nullable())
                    .map(argument -> SparkExpressions.of(argument, input))
                    .toList();
            return List.of(of.apply(countPresent(nullable)));
        }
        Expression value = SparkExpressions.of(arguments.get(0), input);
        Type type = bufferType(function);
        if (function instanceof Average) {
            Expression term = type.equals(Type.DOUBLE) ? value.cast(type) : value;
            return List.of(total(of.apply(sum(term)), type), of.apply(count(term)));
        }
        if (function instanceof Sum sum) {
            Expression total = of.apply(sum(value));
            return type.kind() == Type.Kind.DECIMAL
                    ? List.of(total(total, type), total.isNull())
                    : List.of(plainTotal(total, sum));
        }
        return List.of(extreme(function, value, of));
    }

    /** The buffer of a function, from rows of other buffers, whose columns it takes from {@code incoming}. */
    List<Expression> merge(AggregateFunction function, Iterator<Expression> incoming) {
        Type type = bufferType(check(function));
        Expression first = incoming.next();
        if (function instanceof Count) {
            return List.of(mergeCounts(first));
        }
        if (function instanceof Average) {
            return List.of(mergeTotals(first, first.isNull(), type), mergeCounts(incoming.next()));
        }
        if (function instanceof Sum sum) {
            if (type.kind() != Type.Kind.DECIMAL) {
                return List.of(plainTotal(add(sum(first)), sum));
            }
            Expression hasRows = incoming.next().not();
            return List.of(
                    mergeTotals(first, first.isNull().and(hasRows), type),
                    add(count().filter(hasRows)).eq(0));
        }
        return List.of(extreme(function, first, this::add));
    }

    private Expression add(Aggregate aggregate) {
        String name = "aggregate " + aggregates.size();
        aggregates.add(aggregate.as(name));
        return col(name);
    }

    private Expression mergeCounts(Expression counts) {
        return coalesce(add(sum(counts)).cast(Type.BIGINT), 0L);
    }

    private Expression mergeTotals(Expression totals, Expression overflowed, Type type) {
        return when(add(count().filter(overflowed)).eq(0), total(add(sum(totals)), type))
                .end();
    }

    private static Expression total(Expression sum, Type type) {
        return coalesce(sum, 0).tryCast(type);
    }

    private static Expression plainTotal(Expression total, Sum function) {
        Type type = bufferType(function);
        return type.equals(Type.BIGINT) && function.evalContext().evalMode().equals(EvalMode.LEGACY())
                ? WRAP.call(total)
                : total.cast(type);
    }

    private static Aggregate countPresent(List<Expression> values) {
        return switch (values.size()) {
            case 0 -> count();
            case 1 -> count(values.get(0));
            default ->
                count().filter(and(values.stream().map(Expression::isNotNull).toArray(Expression[]::new)));
        };
    }

    /** Sluice's min and max give 0.0 for -0.0, so negative zeros are counted beside them. */
    private static Expression extreme(
            AggregateFunction function, Expression value, Function<Aggregate, Expression> of) {
        Type type = bufferType(function);
        Expression extreme = of.apply(Aggregate.call(function instanceof Min ? "min" : "max", value));
        if (!type.isFloatingPoint()) {
            return extreme;
        }
        Expression negativeZeros =
                of.apply(count().filter(value.eq(0).and(SIGN.call(value).lt(0))));
        return when(extreme.eq(0).and(negativeZeros.gt(0)), lit(-0.0).cast(type))
                .otherwise(extreme);
    }

    private static Type bufferType(AggregateFunction function) {
        return SparkTypes.of(function.aggBufferAttributes().head().dataType());
    }

    private static AggregateFunction check(AggregateFunction function) {
        if (function instanceof Sum sum) {
            checkMode(function, sum.evalContext().evalMode());
        } else if (function instanceof Average average) {
            checkMode(function, average.evalMode());
        } else if (!(function instanceof Count || function instanceof Min || function instanceof Max)) {
            throw new Unsupported("the aggregate " + function.prettyName() + " is not supported");
        }
        return function;
    }

    private static void checkMode(AggregateFunction function, Enumeration.Value mode) {
        if (mode.equals(EvalMode.TRY())) {
            throw new Unsupported("the aggregate try_" + function.prettyName() + " is not supported");
        }
        if (mode.equals(EvalMode.LEGACY())
                && function.children().head().dataType() instanceof DecimalType decimal
                && decimal.precision() > SAFE_DIGITS) {
            throw new Unsupported(function.prettyName() + " of " + decimal.sql() + " is supported only in ANSI mode");
        }
    }
}
