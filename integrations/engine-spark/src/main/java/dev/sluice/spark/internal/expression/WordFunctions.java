package dev.sluice.spark.internal.expression;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.sluice.batch.Column;
import dev.sluice.expression.BatchFunction;
import dev.sluice.expression.Expression;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.type.Type;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Functions of values as they are held: integers, days and unscaled decimals. They see what lies under a null, so must not throw. */
final class WordFunctions {
    private WordFunctions() {}

    /** Takes one operand or two. A lone one is given to the function twice. */
    static Expression of(
            org.apache.spark.sql.catalyst.expressions.Expression node,
            Translation translation,
            LongBinaryOperator function) {
        List<Type> types = asJava(node.children()).stream()
                .map(child -> SparkTypes.of(child.dataType()))
                .toList();
        Type result = SparkTypes.of(node.dataType());
        BatchFunction loop = input -> {
            int count = input.rowCount();
            long[][] operands = new long[types.size()][count];
            boolean[] nulls = new boolean[count];
            boolean[] operandNulls = new boolean[count];
            for (int i = 0; i < operands.length; i++) {
                input.argument(i).readLongs(operands[i]);
                if (input.argument(i).readNulls(operandNulls)) {
                    for (int row = 0; row < count; row++) {
                        nulls[row] |= operandNulls[row];
                    }
                }
            }
            long[] left = operands[0];
            long[] right = operands[operands.length - 1];
            for (int row = 0; row < count; row++) {
                left[row] = function.applyAsLong(left[row], right[row]);
            }
            return Column.ofLongs(input.memory(), result, left, nulls, count);
        };
        return ScalarFunction.ofBatch("spark_" + node.prettyName(), types, result, loop)
                .call(translation.operands(node).toArray());
    }
}
