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
    private final String function;
    private final List<Expression> arguments;
    private final @Nullable String alias;

    private Aggregate(String function, List<Expression> arguments, @Nullable String alias) {
        this.function = function;
        this.arguments = arguments;
        this.alias = alias;
    }

    /** Calls a function by name. With no argument, {@code count} counts rows. */
    public static Aggregate call(String function, Expression... arguments) {
        return new Aggregate(Objects.requireNonNull(function, "function"), List.of(arguments), null);
    }

    /** The same call, with a name for its output column. */
    public Aggregate as(String name) {
        return new Aggregate(function, arguments, Objects.requireNonNull(name, "name"));
    }

    public String function() {
        return function;
    }

    public List<Expression> arguments() {
        return arguments;
    }

    /** The name of the output column: the one given to {@link #as}, or else the text of the call. */
    public String name() {
        return alias != null ? alias : text(Expression::name);
    }

    @Override
    public String toString() {
        return text(Expression::toString) + (alias != null ? " as " + alias : "");
    }

    private String text(Function<Expression, String> argumentText) {
        String listed = arguments.stream().map(argumentText).collect(Collectors.joining(", "));
        return function + "(" + (arguments.isEmpty() ? "*" : listed) + ")";
    }
}
