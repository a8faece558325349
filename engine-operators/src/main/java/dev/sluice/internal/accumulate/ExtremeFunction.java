package dev.sluice.internal.accumulate;

import dev.sluice.internal.vector.Layout;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code min} and {@code max}, of any type. */
enum ExtremeFunction implements AggregateFunction {
    MIN,
    MAX;

    @Override
    public @Nullable BoundFunction bind(List<Type> arguments) {
        if (arguments.size() != 1) {
            return null;
        }
        Type type = arguments.get(0);
        boolean greatest = this == MAX;
        RowType state = RowType.of(greatest ? "max" : "min", type);
        return BoundFunction.ofState(new BoundFunction.Part(state, memory -> switch (Layout.of(type)) {
            case LONG, DOUBLE -> new WordExtreme(memory, type, greatest);
            case WIDE_DECIMAL -> new WideExtreme(memory, type, greatest);
            case BYTES, INTERVAL, ARRAY, ROW -> new BytesExtreme(memory, type, greatest);
        }));
    }

    @Override
    public String takes() {
        return "one value";
    }

    @Override
    public List<Type> argumentsBehind(Type intermediate) {
        return List.of(intermediate);
    }
}
