package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.function.Function;

/**
 * An aggregate function for given argument types: some accumulators, and a last step from their states to the result.
 *
 * @param parts the accumulators, each of which is given all of the arguments
 */
public record BoundFunction(Type resultType, List<Part> parts, Finisher finisher) {
    /**
     * A kind of accumulator. Parts with equal states over the same arguments are one accumulator, which is how
     * {@code sum(x)} and {@code avg(x)} share a sum.
     *
     * @param state the columns of the state, named for what they hold
     */
    public record Part(RowType state, Function<GroupMemory, Accumulator> factory) {}

    /** Makes results from the columns of all parts' states, which it borrows. */
    @FunctionalInterface
    public interface Finisher {
        Vector finish(Pool pool, Type resultType, List<FlatVector> states);
    }

    /** A function whose result is the one column of its state. */
    static BoundFunction ofState(Part part) {
        return new BoundFunction(
                part.state().type(0),
                List.of(part),
                (pool, type, states) -> states.get(0).retain());
    }

    /** The columns of all parts' states. */
    public RowType state() {
        return parts.stream().map(Part::state).reduce(RowType.EMPTY, RowType::and);
    }

    /** Whether the state is one column of the result's type, which then travels as it is and not in a struct. */
    public boolean hasPlainState() {
        return state().types().equals(List.of(resultType));
    }

    /** The type of the one column in which the state passes from a partial aggregation to a final one. */
    public Type intermediateType() {
        return hasPlainState() ? resultType : Type.struct(state());
    }
}
