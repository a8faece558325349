package dev.sluice.internal.accumulate;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.FixedBuilder;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The exact median and percentiles. Those of one argument share its values. */
enum Percentile implements AggregateFunction {
    MEDIAN,
    CONTINUOUS,
    DISCRETE;

    @Override
    public @Nullable BoundFunction bind(List<Type> arguments) {
        if (arguments.size() != (this == MEDIAN ? 1 : 2)
                || !arguments.stream().skip(this == DISCRETE ? 1 : 0).allMatch(Type::isNumeric)) {
            return null;
        }
        Type result = this == DISCRETE ? arguments.get(0) : Type.DOUBLE;
        BoundFunction.Part values = ValueLists.ofPresent(arguments.get(0)).over(0);
        return BoundFunction.inSteps(
                result,
                this == MEDIAN ? List.of(values) : List.of(values, Fraction.PART.over(1)),
                (pool, states) -> new Picking(pool, result, states, this == DISCRETE));
    }

    @Override
    public String takes() {
        return switch (this) {
            case MEDIAN -> "one number";
            case CONTINUOUS -> "a number and a fraction";
            case DISCRETE -> "a value and a fraction";
        };
    }

    @Override
    public List<Type> argumentsBehind(Type intermediate) {
        Type value = ValueLists.elementBehind(intermediate);
        return value == null ? List.of() : this == MEDIAN ? List.of(value) : List.of(value, Type.DOUBLE);
    }

    /** Finds the one or two values around each group's fraction. */
    private static final class Picking extends ListFinishing {
        private final @Nullable FixedVector fractions;
        private final boolean discrete;
        private final Ranking ranking;
        private final VectorBuilder results;
        private boolean isNull;
        /** The rank that is wanted, which may lie between two. */
        private double place;

        Picking(Pool pool, Type type, List<FlatVector> states, boolean discrete) {
            super((ArrayVector) states.get(0));
            FlatVector values = ((ArrayVector) states.get(0)).elements();
            this.fractions = states.size() > 1 ? (FixedVector) states.get(1) : null;
            this.discrete = discrete;
            this.ranking = values instanceof FixedVector fixed && !fixed.isWide()
                    ? new WordRanking(pool, fixed)
                    : new SortedRanking(pool, values, (left, right) -> Ordering.compare(values, left, values, right));
            this.results = VectorBuilder.of(pool, type);
        }

        @Override
        void start(int group, int from, int count) {
            isNull = count == 0 || (fractions != null && fractions.isNull(group));
            if (!isNull) {
                double fraction = fractions == null ? 0.5 : fractions.doubleAt(group);
                place = discrete ? Math.max(0, Math.ceil(fraction * count) - 1) : fraction * (count - 1);
                ranking.start(from, count);
            }
        }

        @Override
        boolean advance() {
            int below = (int) place;
            int above = (int) Math.ceil(place);
            if (isNull) {
                results.appendNull();
            } else if (!ranking.advanceTo(below) || !ranking.advanceTo(above)) {
                return false;
            } else if (discrete) {
                ranking.appendTo(results, below);
            } else {
                double low = ranking.doubleAt(below);
                double high = ranking.doubleAt(above);
                ((FixedBuilder) results).appendDouble(low == high ? low : between(low, high, place - below));
            }
            return true;
        }

        @Override
        Vector results() {
            return results.build();
        }

        @Override
        public void close() {
            ranking.close();
            results.close();
        }

        /** The second form rounds worse, but holds where the distance is not finite. */
        private static double between(double low, double high, double share) {
            return Double.isFinite(high - low) ? low + share * (high - low) : low * (1 - share) + high * share;
        }
    }
}
