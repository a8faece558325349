package dev.sluice.internal.accumulate;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;

/** The fraction of a percentile. It comes with each row, so that it may be a parameter, but is one for a group. */
final class Fraction implements Accumulator {
    static final BoundFunction.Part PART = new BoundFunction.Part(RowType.of("fraction", Type.DOUBLE), Fraction::new);

    private final Pool pool;
    /** The bits of each group's fraction plus one, so that 0 is none. */
    private final GroupMemory.Slots slots;

    private final Doubles reader = new Doubles();

    private Fraction(GroupMemory memory) {
        this.pool = memory.pool();
        this.slots = memory.slots(Long.BYTES);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        double[] fractions = reader.read(arguments.get(0));
        boolean[] nulls = reader.nulls();
        long address = slots.address(groups.total());
        int[] ids = groups.ids();
        for (int i = 0, rows = groups.rows(); i < rows; i++) {
            if (nulls == null || !nulls[i]) {
                set(address, ids[i], fractions[i] + 0.0);
            }
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        long address = slots.address(from + count);
        long[] bits = new long[count];
        boolean[] nulls = new boolean[count];
        for (int i = 0; i < count; i++) {
            bits[i] = Memory.longAt(address, from + i) - 1;
            nulls[i] = bits[i] < 0;
        }
        return FixedVector.ofLongs(pool, Type.DOUBLE, bits, nulls, count);
    }

    private static void set(long address, int group, double fraction) {
        long word = Double.doubleToRawLongBits(fraction) + 1;
        long known = Memory.longAt(address, group);
        if (!(fraction >= 0 && fraction <= 1) || (known != 0 && known != word)) {
            throw SluiceException.withData(
                    INVALID_ARGUMENT,
                    "the fraction of a percentile is from 0 to 1, and the same for all rows of a group",
                    Double.toString(fraction));
        }
        Memory.setLongAt(address, group, word);
    }
}
