package dev.sluice.sql.internal.algebra;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_SQL;

import dev.sluice.error.SluiceException;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Spells scalars and aggregates in the engine's expressions. */
public final class Spelling {
    private final Function<Symbol, String> columns;

    /** Takes the name of each symbol's column from {@code columns}. */
    public Spelling(Function<Symbol, String> columns) {
        this.columns = columns;
    }

    public Expression of(Scalar scalar) {
        if (scalar instanceof Scalar.Reference reference) {
            return Expression.column(columns.apply(reference.symbol()));
        }
        if (scalar instanceof Scalar.Literal literal) {
            return Expression.literal(literal.value(), literal.type());
        }
        if (scalar instanceof Scalar.Parameter parameter) {
            return Expression.parameter(parameter.name(), parameter.type());
        }
        if (scalar instanceof Scalar.Cast cast) {
            return cast.lenient()
                    ? of(cast.value()).tryCast(cast.type())
                    : of(cast.value()).cast(cast.type());
        }
        if (scalar instanceof Scalar.Call call) {
            Object[] arguments = of(call.arguments());
            return call.definition() == null
                    ? Expression.call(call.function(), arguments)
                    : call.definition().call(arguments);
        }
        throw new SluiceException(UNSUPPORTED_SQL, "a subquery is not supported in this place");
    }

    public Aggregate of(AggregateCall call) {
        Aggregate aggregate = call.definition() == null
                ? Aggregate.call(call.function(), of(call.arguments()))
                : Aggregate.call(call.definition(), of(call.arguments()));
        if (call.distinct()) {
            aggregate = aggregate.distinct();
        }
        if (call.filter() != null) {
            aggregate = aggregate.filter(of(call.filter()));
        }
        return call.order().isEmpty()
                ? aggregate
                : aggregate.orderBy(keys(call.order()).toArray(SortKey[]::new));
    }

    public WindowFunction of(WindowCall call) {
        AggregateCall function = call.function();
        WindowFunction spelled = call.aggregates()
                ? WindowFunction.of(of(function))
                : WindowFunction.call(function.function(), of(function.arguments()));
        return spelled.over(call.frame());
    }

    public List<SortKey> keys(List<Ordering> order) {
        List<SortKey> keys = new ArrayList<>();
        for (Ordering each : order) {
            String column = columns.apply(each.symbol());
            SortKey key = each.descending() ? SortKey.descending(column) : SortKey.ascending(column);
            keys.add(each.nullsFirst() ? key.nullsFirst() : key.nullsLast());
        }
        return keys;
    }

    private Expression[] of(List<Scalar> scalars) {
        Expression[] expressions = new Expression[scalars.size()];
        for (int i = 0; i < expressions.length; i++) {
            expressions[i] = of(scalars.get(i));
        }
        return expressions;
    }
}
