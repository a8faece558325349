package dev.sluice.spark.internal.step;

import static dev.sluice.dsl.Expressions.col;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.spark.internal.expression.SparkExpressions;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** A plan with a column for each of some keys. Spark sorts and joins by expressions, and Sluice by columns. */
record Keyed(PlanBuilder plan, List<String> keys) {
    /** Keys that are not columns yet are named by the prefix and a number. */
    static Keyed by(List<Expression> keys, String prefix, PlanBuilder input) {
        RowType type = input.outputType();
        List<dev.sluice.expression.Expression> columns = new ArrayList<>();
        type.names().forEach(name -> columns.add(col(name)));
        List<String> names = new ArrayList<>();
        for (Expression key : keys) {
            if (key instanceof Attribute attribute) {
                names.add(Attributes.name(attribute));
            } else {
                String name = prefix + " " + names.size();
                names.add(name);
                columns.add(SparkExpressions.of(key, type).as(name));
            }
        }
        return new Keyed(columns.size() == type.size() ? input : input.project(columns), names);
    }
}
