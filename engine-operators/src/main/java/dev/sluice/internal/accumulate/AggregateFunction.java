package dev.sluice.internal.accumulate;

import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregate function, before the types of its arguments are known. Immutable. */
public interface AggregateFunction {
    /** Null if the function does not take these. */
    @Nullable
    BoundFunction bind(List<Type> arguments);

    /** The arguments that the function takes, in words, for an error. */
    String takes();

    /**
     * Types of arguments that give this intermediate type, if any do. Where several do, they must give the same result
     * type, since a final aggregation knows nothing else.
     */
    List<Type> argumentsBehind(Type intermediate);
}
