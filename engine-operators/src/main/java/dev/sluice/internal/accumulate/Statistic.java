package dev.sluice.internal.accumulate;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Variance, deviation, covariance and correlation, which are all read from {@link Moments}. */
enum Statistic implements AggregateFunction {
    VAR_SAMP(1, true),
    VAR_POP(1, false),
    STDDEV_SAMP(1, true),
    STDDEV_POP(1, false),
    COVAR_SAMP(2, true),
    COVAR_POP(2, false),
    CORR(2, false);

    private final int variables;
    private final boolean ofSample;

    Statistic(int variables, boolean ofSample) {
        this.variables = variables;
        this.ofSample = ofSample;
    }

    @Override
    public @Nullable BoundFunction bind(List<Type> arguments) {
        return arguments.size() == variables && arguments.stream().allMatch(Type::isNumeric)
                ? new BoundFunction(Type.DOUBLE, List.of(Moments.of(variables)), this::finish)
                : null;
    }

    @Override
    public String takes() {
        return variables == 1 ? "one number" : "two numbers";
    }

    @Override
    public List<Type> argumentsBehind(Type intermediate) {
        return Collections.nCopies(variables, Type.DOUBLE);
    }

    private Vector finish(Pool pool, Type type, List<FlatVector> states) {
        double[] results = new double[states.get(0).size()];
        boolean[] nulls = new boolean[results.length];
        for (int group = 0; group < results.length; group++) {
            double divisor = moment(states, Moments.COUNT, group) - (ofSample ? 1 : 0);
            double squares = moment(states, Moments.SQUARES_X, group);
            nulls[group] =
                    divisor <= 0 || (this == CORR && (squares == 0 || moment(states, Moments.SQUARES_Y, group) == 0));
            results[group] = switch (this) {
                case VAR_SAMP, VAR_POP -> squares / divisor;
                case STDDEV_SAMP, STDDEV_POP -> Math.sqrt(squares / divisor);
                case COVAR_SAMP, COVAR_POP -> moment(states, Moments.PRODUCTS, group) / divisor;
                case CORR -> correlation(states, group);
            };
        }
        return FixedVector.ofDoubles(pool, type, results, nulls, results.length);
    }

    /** Rounding must not carry it past 1. */
    private static double correlation(List<FlatVector> states, int group) {
        double spread = Math.sqrt(moment(states, Moments.SQUARES_X, group))
                * Math.sqrt(moment(states, Moments.SQUARES_Y, group));
        return Math.max(-1, Math.min(1, moment(states, Moments.PRODUCTS, group) / spread));
    }

    private static double moment(List<FlatVector> states, int column, int group) {
        return ((FixedVector) states.get(column)).doubleAt(group);
    }
}
