package dev.sluice.internal.accumulate;

import dev.sluice.internal.vector.Layout;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code min} and {@code max}, of any type. False is less than true, so they also tell whether all or any are true. */
enum ExtremeFunction implements AggregateFunction {
    MIN,
    MAX,
    ALL_TRUE,
    ANY_TRUE;

    @Override
    public @Nullable BoundFunction bind(List<Type> arguments) {
        if (arguments.size() != 1 || (isLogical() && !arguments.get(0).equals(Type.BOOLEAN))) {
            return null;
        }
        Type type = arguments.get(0);
        boolean greatest = this == MAX || this == ANY_TRUE;
        RowType state = RowType.of(greatest ? "max" : "min", type);
        BoundFunction.Part part = new BoundFunction.Part(state, memory -> switch (Layout.of(type)) {
            case LONG, DOUBLE -> new WordExtreme(memory, type, greatest);
            case WIDE_DECIMAL -> new WideExtreme(memory, type, greatest);
            case BYTES, INTERVAL, ARRAY, ROW -> new BytesExtreme(memory, type, greatest);
        });
        boolean isWord = Layout.of(type) == Layout.LONG || Layout.of(type) == Layout.DOUBLE;
        return BoundFunction.ofState(isWord ? part.taking(greatest ? Total.MAX : Total.MIN) : part);
    }

    @Override
    public String takes() {
        return isLogical() ? "one BOOLEAN" : "one value";
    }

    @Override
    public List<Type> argumentsBehind(Type intermediate) {
        return List.of(intermediate);
    }

    private boolean isLogical() {
        return this == ALL_TRUE || this == ANY_TRUE;
    }
}
