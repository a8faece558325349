package dev.sluice.internal.accumulate;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code sum}, and {@code avg}, which is a sum and a count. */
enum SumFunction implements AggregateFunction {
    SUM,
    AVG;

    private static final int MIN_AVERAGE_SCALE = 6;
    private static final String INTEGER_SUM = "integer_sum";
    private static final String EXCESS = "excess";

    @Override
    public @Nullable BoundFunction bind(List<Type> arguments) {
        if (arguments.size() != 1 || !arguments.get(0).isNumeric()) {
            return null;
        }
        return this == SUM ? sum(arguments.get(0)) : average(arguments.get(0));
    }

    @Override
    public String takes() {
        return "one number";
    }

    @Override
    public List<Type> argumentsBehind(Type intermediate) {
        RowType state =
                intermediate.kind() == Type.Kind.STRUCT ? intermediate.fields() : RowType.of("sum", intermediate);
        if (state.contains(INTEGER_SUM)) {
            return List.of(Type.INTEGER);
        }
        if (state.size() == 0 || state.type(0).kind() != Type.Kind.DECIMAL) {
            return List.of(Type.DOUBLE);
        }
        int scale = state.type(0).scale();
        int digits = state.contains(EXCESS) ? Type.MAX_PRECISION : Math.max(scale, Layout.SHORT_DECIMAL_DIGITS);
        return List.of(Type.decimal(digits, scale));
    }

    private static BoundFunction sum(Type argument) {
        BoundFunction.Part sum = sumOf(argument);
        if (argument.isFloatingPoint()) {
            return BoundFunction.ofState(sum);
        }
        return argument.isInteger() && !argument.equals(Type.BIGINT)
                ? new BoundFunction(Type.BIGINT, List.of(sum), ExactResults::bigintSum)
                : new BoundFunction(
                        sum.state().type(0),
                        List.of(sum),
                        (pool, type, states) -> ExactResults.decimalSum(type, states));
    }

    private static BoundFunction average(Type argument) {
        List<BoundFunction.Part> parts = List.of(sumOf(argument), CountFunction.COUNT);
        if (argument.kind() != Type.Kind.DECIMAL) {
            return new BoundFunction(Type.DOUBLE, parts, SumFunction::doubleAverage);
        }
        Type result = Type.decimal(Type.MAX_PRECISION, Math.max(argument.scale(), MIN_AVERAGE_SCALE));
        return new BoundFunction(result, parts, ExactResults::decimalAverage);
    }

    private static BoundFunction.Part sumOf(Type argument) {
        if (argument.isFloatingPoint()) {
            return new BoundFunction.Part(RowType.of("sum", Type.DOUBLE), DoubleSum::new).taking(Total.SUM);
        }
        Type type = Type.decimal(Type.MAX_PRECISION, argument.scale());
        RowType sum = RowType.of(argument.isInteger() ? INTEGER_SUM : "sum", type);
        boolean wide = Layout.of(argument) == Layout.WIDE_DECIMAL;
        return new BoundFunction.Part(
                        wide ? sum.and(EXCESS, Type.BIGINT) : sum, memory -> new ExactSum(memory, type, wide))
                .taking(Total.SUM);
    }

    private static Vector doubleAverage(Pool pool, Type type, List<FlatVector> states) {
        FixedVector sums = (FixedVector) states.get(0);
        FixedVector counts = (FixedVector) states.get(1);
        boolean exact = !sums.type().isFloatingPoint();
        double[] averages = new double[sums.size()];
        boolean[] nulls = new boolean[sums.size()];
        for (int i = 0; i < averages.length; i++) {
            nulls[i] = sums.isNull(i) || counts.longAt(i) == 0;
            averages[i] = (exact ? ExactResults.toDouble(sums, i) : sums.doubleAt(i)) / (double) counts.longAt(i);
        }
        return FixedVector.ofDoubles(pool, type, averages, nulls, averages.length);
    }
}
