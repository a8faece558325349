package dev.sluice.internal.aggregate;

import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.project.ProjectNode;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.RowType;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Makes each argument of some aggregates a column, by projecting beneath the aggregation those that are not. */
final class Arguments {
    private final IdentityHashMap<Syntax, String> computedNames = new IdentityHashMap<>();
    private final PlanNode input;

    Arguments(PlanNode source, List<String> keys, List<Aggregate> aggregates) {
        Map<String, Expression> columns = new LinkedHashMap<>();
        keys.forEach(key -> columns.put(key, Expression.column(key)));
        for (Aggregate aggregate : aggregates) {
            for (Expression argument : aggregate.arguments()) {
                Syntax syntax = Syntax.of(argument);
                if (syntax instanceof Syntax.Column column) {
                    columns.put(column.name(), Expression.column(column.name()));
                } else if (!computedNames.containsKey(syntax)) {
                    String name = unusedName(source.outputType());
                    computedNames.put(syntax, name);
                    columns.put(name, argument.as(name));
                }
            }
        }
        this.input = computedNames.isEmpty() ? source : ProjectNode.of(source, List.copyOf(columns.values()));
    }

    /** The node that has the keys and every argument as columns. */
    PlanNode input() {
        return input;
    }

    String columnOf(Expression argument) {
        Syntax syntax = Syntax.of(argument);
        return syntax instanceof Syntax.Column column
                ? column.name()
                : Objects.requireNonNull(computedNames.get(syntax));
    }

    private String unusedName(RowType taken) {
        String name = "$argument" + computedNames.size();
        while (taken.contains(name)) {
            name = "$" + name;
        }
        return name;
    }
}
