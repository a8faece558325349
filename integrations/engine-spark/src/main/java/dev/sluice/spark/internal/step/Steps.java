package dev.sluice.spark.internal.step;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.sluice.expression.SortKey;
import dev.sluice.spark.internal.expression.Attributes;
import dev.sluice.spark.internal.expression.SparkExpressions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;

/** Makes the step for an operator that has one input. */
public final class Steps {
    private Steps() {}

    /** The operator's expressions must hold no subquery. */
    public static Step of(SparkPlan operator) {
        if (operator instanceof FilterExec filter) {
            Expression condition = filter.condition();
            return input -> input.filter(SparkExpressions.of(condition, input.outputType()));
        }
        if (operator instanceof ProjectExec project) {
            return project(List.copyOf(asJava(project.projectList())));
        }
        if (operator instanceof SortExec sort) {
            return sort(List.copyOf(asJava(sort.sortOrder())));
        }
        if (operator instanceof HashAggregateExec aggregate) {
            return AggregateStep.of(aggregate);
        }
        throw new IllegalArgumentException("there is no step for " + operator.nodeName());
    }

    private static Step project(List<NamedExpression> columns) {
        return input -> {
            Map<String, dev.sluice.expression.Expression> named = new LinkedHashMap<>();
            for (NamedExpression column : columns) {
                named.computeIfAbsent(
                        Attributes.name(column.toAttribute()),
                        name -> SparkExpressions.of((Expression) column, input.outputType())
                                .as(name));
            }
            return input.project(List.copyOf(named.values()));
        };
    }

    private static Step sort(List<SortOrder> order) {
        return input -> {
            Keyed keyed = Keyed.by(order.stream().map(SortOrder::child).toList(), "sort key", input);
            List<SortKey> keys = new ArrayList<>();
            for (SortOrder key : order) {
                String column = keyed.keys().get(keys.size());
                SortKey directed = key.isAscending() ? SortKey.ascending(column) : SortKey.descending(column);
                keys.add(key.nullOrdering() instanceof NullsFirst$ ? directed.nullsFirst() : directed.nullsLast());
            }
            return keyed.plan().orderBy(keys).select(input.outputType().names().toArray(String[]::new));
        };
    }
}
