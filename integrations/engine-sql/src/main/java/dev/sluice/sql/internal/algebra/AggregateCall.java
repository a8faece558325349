package dev.sluice.sql.internal.algebra;

import dev.sluice.expression.UserAggregate;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An aggregate of the engine's, by its name there; or, with a definition, one of the user's. */
public record AggregateCall(
        String function,
        @Nullable UserAggregate<?> definition,
        List<Scalar> arguments,
        boolean distinct,
        @Nullable Scalar filter,
        List<Ordering> order) {
    public static AggregateCall of(String function, Scalar... arguments) {
        return new AggregateCall(function, null, List.of(arguments), false, null, List.of());
    }

    AggregateCall map(UnaryOperator<Scalar> rule) {
        return new AggregateCall(
                function,
                definition,
                arguments.stream().map(rule).toList(),
                distinct,
                filter == null ? null : rule.apply(filter),
                order);
    }
}
