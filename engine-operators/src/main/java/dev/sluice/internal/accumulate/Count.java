package dev.sluice.internal.accumulate;

import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.group.Words;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.List;

/** Counts rows or, given an argument, those where it is not null. */
final class Count implements Accumulator, Total.Taker {
    private final Pool pool;
    private final GroupMemory.Slots counts;
    private final Decoded values = new Decoded();

    Count(GroupMemory memory) {
        this.pool = memory.pool();
        this.counts = memory.slots(Long.BYTES);
    }

    @Override
    public void add(Groups groups, List<Vector> arguments) {
        long address = counts.address(groups.total());
        boolean[] nulls = arguments.isEmpty() || !arguments.get(0).base().mayHaveNulls()
                ? null
                : values.set(arguments.get(0)).nulls();
        int[] ids = groups.ids();
        int rows = groups.rows();
        if (nulls != null) {
            for (int i = 0; i < rows; i++) {
                increase(address, ids[i], nulls[i] ? 0 : 1);
            }
        } else if (groups.isSingle()) {
            increase(address, 0, rows);
        } else if (groups.areFew()) {
            long[] laneRows = groups.laneRows();
            for (int group = 0; group < groups.total(); group++) {
                increase(address, group, Groups.sumOfLanes(laneRows, group));
            }
        } else {
            for (int i = 0; i < rows; i++) {
                increase(address, ids[i], 1);
            }
        }
    }

    @Override
    public void merge(Groups groups, List<Vector> states) {
        long address = counts.address(groups.total());
        long[] partial = values.set(states.get(0)).longs();
        int[] ids = groups.ids();
        int rows = groups.rows();
        Words.replaceNulls(partial, values.nulls(), rows, 0);
        long signs = 0;
        for (int i = 0; i < rows; i++) {
            signs |= partial[i] | increase(address, ids[i], partial[i]);
        }
        if (signs < 0) {
            throw new SluiceException(NUMERIC_OVERFLOW, "a merged count is negative or does not fit BIGINT");
        }
    }

    @Override
    public void addTotals(Groups groups, Total.Results totals) {

        long address = counts.address(groups.total());
        for (int group = 0; group < groups.total(); group++) {
            increase(address, group, totals.count(group));
        }
    }

    @Override
    public FlatVector state(int column, int from, int count) {
        long first = counts.address(from + count) + (long) Long.BYTES * from;
        FixedVector vector = FixedVector.allocate(pool, Type.BIGINT, Long.BYTES, null, count);
        Memory.copy(first, vector.address(), (long) Long.BYTES * count);
        return vector;
    }

    private static long increase(long address, int group, long amount) {
        long count = Memory.longAt(address, group) + amount;
        Memory.setLongAt(address, group, count);
        return count;
    }
}
