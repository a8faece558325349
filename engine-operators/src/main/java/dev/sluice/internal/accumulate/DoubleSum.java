package dev.sluice.internal.accumulate;

import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.List;

/** Sums floating-point values as doubles. */
final class DoubleSum implements Accumulator, Total.Taker {
    private final Pool pool;
    private final GroupMemory.Slots sums;
    private final Presence presence;
    private final Decoded decoded = new Decoded();

    DoubleSum(GroupMemory memory) {
        this.pool = memory.pool();
        this.sums = memory.slots(Double.BYTES);
        this.presence = new Presence(memory);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        double[] values = decoded.set(arguments.get(0)).doubles();
        boolean[] nulls = decoded.nulls();
        int rows = groups.rows();
        presence.add(groups, nulls);
        for (int i = 0; nulls != null && i < rows; i++) {
            values[i] = nulls[i] ? 0 : values[i];
        }
        long address = sums.address(groups.total());
        if (groups.isSingle()) {
            Memory.setDoubleAt(address, 0, Memory.doubleAt(address, 0) + sum(values, rows));
            return;
        }
        int[] ids = groups.ids();
        for (int i = 0; i < rows; i++) {
            Memory.setDoubleAt(address, ids[i], Memory.doubleAt(address, ids[i]) + values[i]);
        }
    }

    @Override
    public void addTotals(Groups groups, Total.Results totals) {
        presence.add(groups, totals);
        long address = sums.address(groups.total());
        for (int group = 0; group < groups.total(); group++) {
            double total = Double.longBitsToDouble(totals.value(group));
            Memory.setDoubleAt(address, group, Memory.doubleAt(address, group) + total);
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        long first = sums.address(from + count) + (long) Double.BYTES * from;
        FixedVector vector = FixedVector.allocate(pool, Type.DOUBLE, Double.BYTES, presence.absent(from, count), count);
        Memory.copy(first, vector.address(), (long) Double.BYTES * count);
        return vector;
    }

    /** Two sums, since the compiler may not reorder additions, each of which waits for the last. */
    private static double sum(double[] values, int count) {
        double even = 0;
        double odd = 0;
        for (int i = 0; i + 1 < count; i += 2) {
            even += values[i];
            odd += values[i + 1];
        }
        return even + odd + (count % 2 == 0 ? 0 : values[count - 1]);
    }
}
