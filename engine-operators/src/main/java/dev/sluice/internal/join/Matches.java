package dev.sluice.internal.join;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.join.table.JoinTable;
import dev.sluice.internal.vector.Rows;
import java.util.Arrays;

/**
 * Lists the pairs of a probe row and a build row that have equal keys, in the order of the probe rows, and at most a
 * batch of them at a time. It can stop in the middle of a key's rows. One thread.
 */
final class Matches {
    private final JoinTable table;
    private final int maxPairs;
    private int[] probeRows = {};
    private int[] buildIds = {};
    private int size;

    /** For each probe row, the next build row to pair it with. */
    private int[] nextIds = {};

    private int row;
    private int rowCount;

    Matches(JoinTable table, int maxPairs) {
        this.table = table;
        this.maxPairs = maxPairs;
    }

    /** Starts on a block, given the first build row for each of its rows. The array is overwritten. */
    void start(int[] firstIds, int count) {
        nextIds = firstIds;
        row = 0;
        rowCount = count;
    }

    /** Whether every pair of the block has been listed and dropped. */
    boolean isExhausted() {
        return size == 0 && row == rowCount;
    }

    /** Lists more pairs, after those that are still there. */
    void fill() {
        if (table.hasUniqueKeys()) {
            fillFromUniqueKeys();
        } else {
            do {
                makeRoom(Math.max(rowCount, size + 1));
                fillFromChains();
            } while (row < rowCount && size < maxPairs);
        }
    }

    int size() {
        return size;
    }

    int[] probeRows() {
        return probeRows;
    }

    int[] buildIds() {
        return buildIds;
    }

    /** Whether the first {@code count} pairs have each row of the block exactly once. */
    boolean coverBlock(int count) {
        return count == rowCount
                && (table.hasUniqueKeys() || Arrays.equals(probeRows, 0, count, Rows.all(count), 0, count));
    }

    /** Forgets the first {@code count} pairs. */
    void drop(int count) {
        size -= count;
        System.arraycopy(probeRows, count, probeRows, 0, size);
        System.arraycopy(buildIds, count, buildIds, 0, size);
    }

    private void fillFromUniqueKeys() {
        makeRoom(rowCount);
        int[] ids = nextIds;
        int[] rowsOut = probeRows;
        int[] idsOut = buildIds;
        int pairs = size;
        int end = row + Math.min(rowCount - row, maxPairs - pairs);
        for (int at = row; at < end; at++) {
            int id = ids[at];
            rowsOut[pairs] = at; // Always store, then maybe advance: a branch here would mispredict.
            idsOut[pairs] = id;
            pairs += ~id >>> 31;
        }
        row = end;
        size = pairs;
    }

    private void fillFromChains() {
        int[] rowsOut = probeRows;
        int[] idsOut = buildIds;
        int pairs = size;
        int at = row;
        for (; at < rowCount; at++) {
            int id = nextIds[at];
            for (; id != NO_ROW && pairs < rowsOut.length; id = table.next(id)) {
                rowsOut[pairs] = at;
                idsOut[pairs++] = id;
            }
            if (id != NO_ROW) {
                nextIds[at] = id;
                break;
            }
        }
        row = at;
        size = pairs;
    }

    private void makeRoom(int pairs) {
        if (probeRows.length < Math.min(pairs, maxPairs)) {
            int length = Math.min(maxPairs, Math.max(pairs, 2 * probeRows.length));
            probeRows = Arrays.copyOf(probeRows, length);
            buildIds = Arrays.copyOf(buildIds, length);
        }
    }
}
