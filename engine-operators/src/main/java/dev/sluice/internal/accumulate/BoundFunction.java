package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate function for given argument types: some accumulators, and a last step from their states to the result.
 */
public record BoundFunction(Type resultType, List<Part> parts, Finisher finisher) {
    /**
     * A kind of accumulator. Parts with equal states over the same arguments are one accumulator, which is how
     * {@code sum(x)} and {@code avg(x)} share a sum.
     *
     * @param state the columns of the state, named for what they hold
     * @param kind what must be equal for that; the state itself, unless other accumulators may have the same
     * @param argument the one argument that it is given, or {@link #ALL_ARGUMENTS}
     * @param total what it can be given in place of a batch's rows, if anything
     */
    public record Part(
            RowType state,
            Function<GroupMemory, Accumulator> factory,
            Object kind,
            int argument,
            @Nullable Total total) {
        static final int ALL_ARGUMENTS = -1;

        Part(RowType state, Function<GroupMemory, Accumulator> factory) {
            this(state, factory, state, ALL_ARGUMENTS);
        }

        Part(RowType state, Function<GroupMemory, Accumulator> factory, Object kind, int argument) {
            this(state, factory, kind, argument, null);
        }

        Part taking(@Nullable Total batchTotal) {
            return new Part(state, factory, kind, argument, batchTotal);
        }

        Part over(int onlyArgument) {
            return new Part(state, factory, kind, onlyArgument, total);
        }

        /** Those of a call's arguments that the accumulator is given. */
        public <T> List<T> choose(List<T> arguments) {
            return argument == ALL_ARGUMENTS ? arguments : List.of(arguments.get(argument));
        }
    }

    /** Makes results from the columns of all parts' states, which it borrows. */
    @FunctionalInterface
    public interface Finisher {
        Vector finish(Pool pool, Type resultType, List<FlatVector> states);

        /** As {@link #finish}, in steps. The states stay open until it is closed. */
        default Finishing start(Pool pool, Type resultType, List<FlatVector> states) {
            return () -> finish(pool, resultType, states);
        }
    }

    /** A function whose result is the first column of its state. */
    static BoundFunction ofState(Part part) {
        return new BoundFunction(
                part.state().type(0),
                List.of(part),
                (pool, type, states) -> states.get(0).retain());
    }

    /** A function whose results may take long to make. */
    static BoundFunction inSteps(Type result, List<Part> parts, BiFunction<Pool, List<FlatVector>, Finishing> starter) {
        return new BoundFunction(result, parts, new Finisher() {
            @Override
            public Vector finish(Pool pool, Type resultType, List<FlatVector> states) {
                try (Finishing finishing = start(pool, resultType, states)) {
                    return finishing.complete();
                }
            }

            @Override
            public Finishing start(Pool pool, Type resultType, List<FlatVector> states) {
                return starter.apply(pool, states);
            }
        });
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
