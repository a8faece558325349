package dev.sluice.internal.accumulate;

import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code min_by} and {@code max_by}. */
enum ExtremeByFunction implements AggregateFunction {
    MIN_BY,
    MAX_BY;

    @Override
    public @Nullable BoundFunction bind(List<Type> arguments) {
        if (arguments.size() != 2) {
            return null;
        }
        Type value = arguments.get(0);
        Type key = arguments.get(1);
        boolean greatest = this == MAX_BY;
        RowType state = RowType.of("value", value, greatest ? "greatest_key" : "least_key", key);
        return BoundFunction.ofState(
                new BoundFunction.Part(state, memory -> new ExtremeBy(memory, value, key, greatest)));
    }

    @Override
    public String takes() {
        return "a value and a key";
    }

    @Override
    public List<Type> argumentsBehind(Type intermediate) {
        return intermediate.kind() == Type.Kind.STRUCT ? intermediate.fields().types() : List.of();
    }
}
