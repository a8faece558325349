package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * The count, means and sums of products of deviations of one variable or of two. It keeps deviations from the running
 * mean, as Welford and Chan do, since sums of squares cancel when values are large beside their spread.
 */
final class Moments implements Accumulator {
    // The words of a slot, which are also the columns of the state. All are doubles, the count too.
    static final int COUNT = 0;
    static final int MEAN_X = 1;
    static final int SQUARES_X = 2;
    static final int MEAN_Y = 3;
    static final int SQUARES_Y = 4;
    static final int PRODUCTS = 5;

    private static final List<String> NAMES =
            List.of("count", "mean_x", "squares_x", "mean_y", "squares_y", "products");
    private static final int SINGLE_WORDS = 3;

    private final Pool pool;
    private final boolean paired;
    private final int slotBytes;
    private final GroupMemory.Slots slots;
    private final List<Doubles> readers;

    private Moments(GroupMemory memory, int words) {
        this.pool = memory.pool();
        this.paired = words > SINGLE_WORDS;
        this.slotBytes = words * Double.BYTES;
        this.slots = memory.slots(slotBytes);
        this.readers = Stream.generate(Doubles::new).limit(words).toList();
    }

    static BoundFunction.Part of(int variables) {
        int words = variables == 1 ? SINGLE_WORDS : NAMES.size();
        RowType state = RowType.of(NAMES.subList(0, words), Collections.nCopies(words, Type.DOUBLE));
        return new BoundFunction.Part(state, memory -> new Moments(memory, words));
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        double[] xs = readers.get(0).read(arguments.get(0));
        double[] ys = paired ? readers.get(1).read(arguments.get(1)) : xs;
        boolean[] xNulls = readers.get(0).nulls();
        boolean[] yNulls = paired ? readers.get(1).nulls() : null;
        long first = slots.address(groups.total());
        int[] ids = groups.ids();
        for (int i = 0, rows = groups.rows(); i < rows; i++) {
            if ((xNulls == null || !xNulls[i]) && (yNulls == null || !yNulls[i])) {
                addPoint(first + (long) slotBytes * ids[i], 1, xs[i], ys[i]);
            }
        }
    }

    @Override
    public void merge(Groups groups, List<Vector> states) {
        double[][] words = new double[states.size()][];
        Arrays.setAll(words, word -> readers.get(word).read(states.get(word)));
        boolean[] nulls = readers.get(COUNT).nulls();
        long first = slots.address(groups.total());
        for (int i = 0; i < groups.rows(); i++) {
            if ((nulls == null || !nulls[i]) && words[COUNT][i] > 0) {
                long slot = first + (long) slotBytes * groups.ids()[i];
                addPoint(slot, words[COUNT][i], words[MEAN_X][i], paired ? words[MEAN_Y][i] : 0);
                increase(slot, SQUARES_X, words[SQUARES_X][i]);
                if (paired) {
                    increase(slot, SQUARES_Y, words[SQUARES_Y][i]);
                    increase(slot, PRODUCTS, words[PRODUCTS][i]);
                }
            }
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        long slot = slots.address(from + count) + (long) slotBytes * from;
        FixedVector vector = FixedVector.allocate(pool, Type.DOUBLE, Double.BYTES, null, count);
        for (int i = 0; i < count; i++, slot += slotBytes) {
            Memory.setLongAt(vector.address(), i, Memory.longAt(slot, column));
        }
        return vector;
    }

    /** Adds {@code weight} rows that all lie at one point. An infinity makes the sums NaN, even as the first. */
    private void addPoint(long slot, double weight, double x, double y) {
        double before = Memory.doubleAt(slot, COUNT);
        double share = weight / (before + weight);
        double pull = before * share;
        double xDeviation = x - Memory.doubleAt(slot, MEAN_X);
        increase(slot, COUNT, weight);
        increase(slot, MEAN_X, share * xDeviation);
        increase(slot, SQUARES_X, pull * xDeviation * xDeviation);
        if (paired) {
            double yDeviation = y - Memory.doubleAt(slot, MEAN_Y);
            increase(slot, MEAN_Y, share * yDeviation);
            increase(slot, SQUARES_Y, pull * yDeviation * yDeviation);
            increase(slot, PRODUCTS, pull * xDeviation * yDeviation);
        }
    }

    private static void increase(long slot, int word, double amount) {
        Memory.setDoubleAt(slot, word, Memory.doubleAt(slot, word) + amount);
    }
}
