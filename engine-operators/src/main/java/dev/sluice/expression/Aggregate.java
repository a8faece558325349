package dev.sluice.expression;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A call of an aggregate function, such as {@code sum(price)}. Its function and arguments are checked when it is added
 * to a plan. Immutable.
 */
public final class Aggregate {
    private final Target target;
    private final boolean distinct;
    private final List<SortKey> order;
    private final @Nullable Expression condition;
    private final @Nullable String alias;

    private record Target(String function, @Nullable UserAggregate<?> definition, List<Expression> arguments) {}

    private Aggregate(
            Target target,
            boolean distinct,
            List<SortKey> order,
            @Nullable Expression condition,
            @Nullable String alias) {
        this.target = target;
        this.distinct = distinct;
        this.order = order;
        this.condition = condition;
        this.alias = alias;
    }

    /** Calls a function by name. With no argument, {@code count} counts rows. */
    public static Aggregate call(String function, Expression... arguments) {
        Target target = new Target(Objects.requireNonNull(function, "function"), null, List.of(arguments));
        return new Aggregate(target, false, List.of(), null, null);
    }

    /** Calls a function of one's own. */
    public static Aggregate call(UserAggregate<?> function, Expression... arguments) {
        Target target = new Target(Objects.requireNonNull(function.name(), "name"), function, List.of(arguments));
        return new Aggregate(target, false, List.of(), null, null);
    }

    /** The same call, over each distinct value of its arguments once. */
    public Aggregate distinct() {
        return new Aggregate(target, true, order, condition, alias);
    }

    /**
     * The same call, over only the rows for which a predicate is true, as well as any given before. The arguments are
     * not evaluated for other rows.
     */
    public Aggregate filter(Expression predicate) {
        Objects.requireNonNull(predicate, "predicate");
        return new Aggregate(target, distinct, order, condition == null ? predicate : condition.and(predicate), alias);
    }

    /** The same call, given each group's rows in this order. With {@link #distinct}, the keys must be arguments. */
    public Aggregate orderBy(SortKey... keys) {
        return new Aggregate(target, distinct, List.of(keys), condition, alias);
    }

    /** The same call, with a name for its output column. */
    public Aggregate as(String name) {
        return new Aggregate(target, distinct, order, condition, Objects.requireNonNull(name, "name"));
    }

    /** The function's name. */
    public String function() {
        return target.function;
    }

    /** The function, unless it is built in. */
    public @Nullable UserAggregate<?> definition() {
        return target.definition;
    }

    public List<Expression> arguments() {
        return target.arguments;
    }

    public boolean isDistinct() {
        return distinct;
    }

    /** The order in which the function sees a group's rows; empty if any will do. */
    public List<SortKey> order() {
        return order;
    }

    /** What was given to {@link #filter}, if anything. */
    public @Nullable Expression condition() {
        return condition;
    }

    /** The name of the output column: the one given to {@link #as}, or else the text of the call. */
    public String name() {
        return alias != null ? alias : text(Expression::name);
    }

    @Override
    public String toString() {
        return text(Expression::toString) + (alias != null ? " as " + alias : "");
    }

    private String text(Function<Expression, String> expressionText) {
        String listed = arguments().stream().map(expressionText).collect(Collectors.joining(", "));
        String keys = order.stream().map(SortKey::toString).collect(Collectors.joining(", "));
        return function() + "(" + (distinct ? "DISTINCT " : "") + (arguments().isEmpty() ? "*" : listed)
                + (order.isEmpty() ? "" : " ORDER BY " + keys) + ")"
                + (condition == null ? "" : " FILTER (WHERE " + expressionText.apply(condition) + ")");
    }
}
