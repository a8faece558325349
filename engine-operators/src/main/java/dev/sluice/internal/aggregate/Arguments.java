package dev.sluice.internal.aggregate;

import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.internal.accumulate.AggregateFunctions;
import dev.sluice.internal.accumulate.BoundFunction;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.function.Binder;
import dev.sluice.internal.project.ProjectNode;
import dev.sluice.internal.tree.Trees;
import dev.sluice.plan.PlanNode;
import dev.sluice.type.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds aggregates to a source. Each argument and filter becomes a column, by a projection of those that are not one.
 *
 * <p>This is where any node that evaluates aggregates starts: the {@link #calls} over the {@link #input} make a {@link
 * StateLayout}, and that makes {@link Accumulators}. One thread.
 */
public final class Arguments {
    private final Map<String, Expression> columns = new LinkedHashMap<>();
    private final Map<Computed, String> computedNames = new HashMap<>();
    private final FreshNames names;
    private final PlanNode input;
    private final List<Aggregate> aggregates;

    /** A value that is evaluated only where a condition holds, if there is one. */
    private record Computed(Syntax value, @Nullable Syntax condition) {}

    /** Keeps the columns {@code kept} beside those that the aggregates read. */
    public Arguments(PlanNode source, List<String> kept, List<Aggregate> aggregates) {
        this.names = new FreshNames(source.outputType(), aggregates);
        this.aggregates = aggregates;
        kept.forEach(column -> columns.put(column, Expression.column(column)));
        for (Aggregate aggregate : aggregates) {
            Expression condition = aggregate.condition();
            if (condition != null) {
                Binder.bindCondition(Trees.of(condition), source.outputType());
            }
            inputsOf(aggregate);
            maskOf(aggregate);
        }
        this.input = computedNames.isEmpty() ? source : ProjectNode.of(source, List.copyOf(columns.values()));
    }

    /** The node that has the kept columns and all that the calls read. */
    public PlanNode input() {
        return input;
    }

    /** A call for each aggregate. */
    public List<Call> calls() {
        return aggregates.stream().map(this::call).toList();
    }

    /** The call of one of the aggregates, for a node that is given no repeated values if it is DISTINCT. */
    public Call callOverDistinctRows(Aggregate aggregate) {
        return call(aggregate, false);
    }

    private Call call(Aggregate aggregate) {
        return call(aggregate, aggregate.isDistinct());
    }

    private Call call(Aggregate aggregate, boolean dropsRepeats) {
        List<String> inputs = inputsOf(aggregate);
        List<Type> types = inputs.stream().map(input.outputType()::type).toList();
        BoundFunction function = AggregateFunctions.forRows(aggregate, types, dropsRepeats);
        return new Call(aggregate.name(), function, inputs, maskOf(aggregate), false);
    }

    /** The arguments, then the keys of the order. */
    private List<String> inputsOf(Aggregate aggregate) {
        Stream<Expression> keys = aggregate.order().stream().map(key -> Expression.column(key.column()));
        return Stream.concat(aggregate.arguments().stream(), keys)
                .map(value -> columnOf(value, aggregate.condition(), aggregate.function() + "_argument"))
                .toList();
    }

    private @Nullable String maskOf(Aggregate aggregate) {
        Expression condition = aggregate.condition();
        if (condition == null) {
            return null;
        }
        boolean isNull = Trees.of(condition) instanceof Syntax.Literal literal && literal.value() == null;
        return columnOf(isNull ? Expression.literal(false) : condition, null, aggregate.function() + "_filter");
    }

    private String columnOf(Expression value, @Nullable Expression condition, String stem) {
        Syntax syntax = Trees.of(value);
        if (syntax instanceof Syntax.Column column) {
            columns.put(column.name(), Expression.column(column.name()));
            return column.name();
        }
        // Only a call can fail, and so only a call must be kept from the rows that the filter excludes.
        Expression guard = syntax instanceof Syntax.Call ? condition : null;
        return computedNames.computeIfAbsent(new Computed(syntax, guard == null ? null : Trees.of(guard)), key -> {
            String name = names.like(stem);
            columns.put(name, (guard == null ? value : Expression.call("case", guard, value)).as(name));
            return name;
        });
    }
}
