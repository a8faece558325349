package dev.sluice.internal.accumulate;

import dev.sluice.internal.vector.Rows;
import java.util.Arrays;

/**
 * The group of each row of a batch, and what accumulators can share about them. One thread.
 *
 * <p>When groups are few, neighbouring rows update the same state, and each update waits for the store before it. So
 * such a batch is first totalled on the heap in <em>lanes</em>: several to a group, which rows take in turn.
 */
public final class Groups {
    static final int LANES = 4;
    private static final int MIN_ROWS_PER_LANE = 4;

    private int[] ids = {};
    private int rows;
    private int firstNew;
    private int total;

    private int[] lanes = {};
    private long[] laneRows = {};
    private long[] laneTotals = {};
    private boolean lanesKnown;
    private boolean laneRowsKnown;

    /**
     * Describes the next batch.
     *
     * @param firstNewGroup a promise that each group from here on has a row in this batch; {@code groupCount} makes none
     */
    public Groups set(int[] groupIds, int rowCount, int firstNewGroup, int groupCount) {
        ids = groupIds;
        rows = rowCount;
        firstNew = firstNewGroup;
        total = groupCount;
        lanesKnown = false;
        laneRowsKnown = false;
        return this;
    }

    /** Describes some rows of another batch. These groups must be set in no other way. */
    public void select(Groups all, int[] chosenRows, int count) {
        int[] chosenIds = ids.length < count ? new int[all.rows] : ids;
        set(Rows.compose(all.ids, chosenRows, count, chosenIds), count, all.total, all.total);
    }

    public int[] ids() {
        return ids;
    }

    public int rows() {
        return rows;
    }

    int firstNew() {
        return firstNew;
    }

    /** How many groups there are, in this batch or not. */
    public int total() {
        return total;
    }

    /** Whether every row is of group 0, so that a loop needs no ids. */
    boolean isSingle() {
        return total == 1;
    }

    /** Whether lanes pay. */
    boolean areFew() {
        return total <= rows / (LANES * MIN_ROWS_PER_LANE);
    }

    /** The lane of each row. Those of group <i>g</i> start at {@code g * LANES}. */
    int[] lanes() {
        if (!lanesKnown) {
            lanes = lanes.length < rows ? new int[rows] : lanes;
            for (int i = 0; i < rows; i++) {
                lanes[i] = ids[i] * LANES + (i & (LANES - 1));
            }
            lanesKnown = true;
        }
        return lanes;
    }

    /** A zero for each lane, to total in. The next call reuses the array. */
    long[] emptyLanes() {
        laneTotals = zeroed(laneTotals);
        return laneTotals;
    }

    /** How many rows each lane has: counted once, for all who ask. */
    long[] laneRows() {
        if (!laneRowsKnown) {
            laneRows = zeroed(laneRows);
            int[] rowLanes = lanes();
            for (int i = 0; i < rows; i++) {
                laneRows[rowLanes[i]]++;
            }
            laneRowsKnown = true;
        }
        return laneRows;
    }

    static long sumOfLanes(long[] totals, int group) {
        long sum = 0;
        for (int lane = 0; lane < LANES; lane++) {
            sum += totals[group * LANES + lane];
        }
        return sum;
    }

    private long[] zeroed(long[] totals) {
        if (totals.length < total * LANES) {
            return new long[total * LANES];
        }
        Arrays.fill(totals, 0, total * LANES, 0);
        return totals;
    }
}
