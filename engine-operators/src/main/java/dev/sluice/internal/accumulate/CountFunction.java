package dev.sluice.internal.accumulate;

import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code count}. */
final class CountFunction implements AggregateFunction {
    static final BoundFunction.Part COUNT =
            new BoundFunction.Part(RowType.of("count", Type.BIGINT), Count::new).taking(Total.COUNT);

    @Override
    public @Nullable BoundFunction bind(List<Type> arguments) {
        return arguments.size() > 1 ? null : BoundFunction.ofState(COUNT);
    }

    @Override
    public String takes() {
        return "one value or none";
    }

    @Override
    public List<Type> argumentsBehind(Type intermediate) {
        return List.of();
    }
}
