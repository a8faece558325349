package dev.sluice.spark.internal.expression;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Expression;
import dev.sluice.type.RowType;

/** Turns Spark's expressions into Sluice's. It reads no session, so it gives the same on the driver and on executors. */
public final class SparkExpressions {
    private SparkExpressions() {}

    /**
     * An expression over the columns that {@link Attributes} names, of the type that {@link SparkTypes} gives.
     *
     * @throws Unsupported if Sluice would not give Spark's answer
     */
    public static Expression of(org.apache.spark.sql.catalyst.expressions.Expression expression, RowType input) {
        try {
            return new Translation(input).of(expression);
        } catch (SluiceException e) {
            if (e.code() != ErrorCode.LIMIT_EXCEEDED) {
                throw e;
            }
            throw new Unsupported("an expression is too large");
        }
    }
}
