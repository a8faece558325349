package dev.sluice.spark.internal.plan;

import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.ScalarSubquery;
import org.apache.spark.sql.execution.SparkPlan;

/** Puts literals in the place of an operator's scalar subqueries, which Spark runs before the operator. */
final class Subqueries {
    private Subqueries() {}

    /** For an operator whose subqueries have ended. */
    static SparkPlan withValues(SparkPlan operator) {
        return operator.mapExpressions(expression -> replace(expression, ScalarSubquery::toLiteral));
    }

    /** For checking an operator before its subqueries have run. */
    static SparkPlan withStandIns(SparkPlan operator) {
        return operator.mapExpressions(
                expression -> replace(expression, subquery -> new Literal(null, subquery.dataType())));
    }

    private static Expression replace(Expression expression, Function<ScalarSubquery, Literal> value) {
        if (expression instanceof ScalarSubquery subquery) {
            return value.apply(subquery);
        }
        return expression.mapChildren(child -> replace(child, value));
    }
}
