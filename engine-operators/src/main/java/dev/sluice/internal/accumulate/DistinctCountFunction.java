package dev.sluice.internal.accumulate;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code approx_count_distinct}. A sparse sketch counts its entries. A dense one goes through Ertl's estimator, which
 * corrects for empty registers in closed form and so needs no table of biases.
 */
final class DistinctCountFunction implements AggregateFunction {
    private static final BoundFunction.Part SKETCH =
            new BoundFunction.Part(RowType.of("sketch", Type.BINARY), DistinctSketches::new);

    @Override
    public @Nullable BoundFunction bind(List<Type> arguments) {
        return arguments.size() == 1
                ? new BoundFunction(Type.BIGINT, List.of(SKETCH), DistinctCountFunction::finish)
                : null;
    }

    @Override
    public String takes() {
        return "one value";
    }

    @Override
    public List<Type> argumentsBehind(Type intermediate) {
        return List.of(Type.BIGINT);
    }

    private static Vector finish(Pool pool, Type type, List<FlatVector> states) {
        BytesVector sketches = (BytesVector) states.get(0);
        long[] counts = new long[sketches.size()];
        for (int i = 0; i < counts.length; i++) {
            int length = sketches.lengthAt(i);
            counts[i] = length == DistinctSketches.REGISTERS ? estimate(sketches.addressAt(i)) : length / Integer.BYTES;
        }
        return FixedVector.ofLongs(pool, type, counts, null, counts.length);
    }

    private static long estimate(long sketch) {
        int[] histogram = new int[DistinctSketches.MAX_RANK + 1];
        for (int index = 0; index < DistinctSketches.REGISTERS; index++) {
            histogram[Memory.byteAt(sketch, index)]++;
        }
        double registers = DistinctSketches.REGISTERS;
        double sum = 0;
        for (int rank = DistinctSketches.MAX_RANK; rank > 0; rank--) {
            sum = (sum + histogram[rank]) / 2;
        }
        sum += registers * emptyWeight(histogram[0] / registers);
        return Math.round(registers * registers / (2 * Math.log(2) * sum));
    }

    /** The series x + x² + 2x⁴ + 4x⁸ and so on, for the share x of registers that are empty. */
    private static double emptyWeight(double share) {
        double sum = share;
        double power = share * share;
        for (double factor = 1; sum + factor * power > sum; factor *= 2) {
            sum += factor * power;
            power *= power;
        }
        return sum;
    }
}
