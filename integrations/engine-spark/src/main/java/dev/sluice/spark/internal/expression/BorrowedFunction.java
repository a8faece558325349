package dev.sluice.spark.internal.expression;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.sluice.batch.Column;
import dev.sluice.expression.BatchFunction;
import dev.sluice.expression.Expression;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * One node of Spark's, which Spark's own interpreter evaluates for each row of a batch. That is slower than a built-in, but
 * has Spark's values and errors in every mode, and keeps the operators around it in Sluice.
 *
 * <p>Spark's nodes cache patterns and formatters without locks, so this is for tasks that run on one thread.
 */
final class BorrowedFunction implements BatchFunction {
    private final org.apache.spark.sql.catalyst.expressions.Expression bound;
    private final List<Function1<Object, Object>> toSpark;
    private final Type result;

    private BorrowedFunction(org.apache.spark.sql.catalyst.expressions.Expression bound, List<DataType> parameters) {
        this.bound = bound;
        this.toSpark = parameters.stream()
                .map(CatalystTypeConverters::createToCatalystConverter)
                .toList();
        this.result = SparkTypes.of(bound.dataType());
    }

    /** Literals stay in the node, which prepares a pattern or format only if it is one. */
    static Expression of(org.apache.spark.sql.catalyst.expressions.Expression node, Translation translation) {
        var children = new ArrayList<>(asJava(node.children()));
        List<DataType> parameters = new ArrayList<>();
        List<Expression> arguments = new ArrayList<>();
        for (int i = 0; i < children.size(); i++) {
            if (!(children.get(i) instanceof Literal)) {
                DataType type = children.get(i).dataType();
                children.set(i, new BoundReference(parameters.size(), type, true));
                parameters.add(type);
                arguments.add(translation.operand(node, i));
            } else if (children.get(i).dataType() instanceof StringType) {
                // Its bytes may reach the result, so it must be a string that Sluice can hold.
                translation.operand(node, i);
            }
        }
        BorrowedFunction function =
                new BorrowedFunction(node.withNewChildren(asScala(children).toSeq()), parameters);
        List<Type> types = parameters.stream().map(SparkTypes::of).toList();
        return ScalarFunction.ofBatch("spark_" + node.prettyName(), types, function.result, function)
                .call(arguments.toArray());
    }

    @Override
    public Column apply(Input input) {
        InternalRow arguments = new GenericInternalRow(toSpark.size());
        List<@Nullable Object> values = new ArrayList<>(input.rowCount());
        for (int row = 0; row < input.rowCount(); row++) {
            for (int i = 0; i < toSpark.size(); i++) {
                arguments.update(i, toSpark.get(i).apply(input.argument(i).get(row)));
            }
            values.add(SparkValues.toSluice(bound.eval(arguments), result));
        }
        return Column.of(input.memory(), result, values);
    }
}
