package dev.sluice.internal.accumulate;

import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code array_agg}. */
final class ArrayAggFunction implements AggregateFunction {
    @Override
    public @Nullable BoundFunction bind(List<Type> arguments) {
        return arguments.size() == 1 ? BoundFunction.ofState(ValueLists.ofAll(arguments.get(0))) : null;
    }

    @Override
    public String takes() {
        return "one value";
    }

    @Override
    public List<Type> argumentsBehind(Type intermediate) {
        return intermediate.kind() == Type.Kind.LIST ? List.of(intermediate.element()) : List.of();
    }
}
