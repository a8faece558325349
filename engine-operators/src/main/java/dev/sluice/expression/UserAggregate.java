package dev.sluice.expression;

import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function in plain Java, which {@link Aggregate#call(UserAggregate, Expression...)} calls. Values have the
 * classes that {@link Type.Kind} names.
 *
 * <p>A group may have many states at once, on several drivers or machines, which meet only as intermediate values. The
 * function itself is shared by all threads; a state is used by one at a time.
 *
 * @param <S> the mutable state of one group, which lives on the heap
 */
public interface UserAggregate<S> {
    /** The name in column names, printed plans and errors. */
    String name();

    /** The types of the values that {@link #add} is given. */
    List<Type> argumentTypes();

    /** The type of {@link #intermediate}. */
    Type intermediateType();

    /** The type of {@link #result}. */
    Type resultType();

    /** The state of a group that has no row. */
    S newState();

    /** Folds in a row. Rows in which an argument is null are skipped. */
    void add(S state, List<Object> arguments);

    /** The value that stands for a state. It must not change the state. Null stands for a new one. */
    @Nullable
    Object intermediate(S state);

    /** Folds in the {@link #intermediate} value of another state. */
    void merge(S state, Object intermediate);

    /** The group's answer, once all its rows are folded in. */
    @Nullable
    Object result(S state);

    /** About how much heap a state holds, which counts against the memory limit. Asked after each change, so be quick. */
    long bytes(S state);
}
