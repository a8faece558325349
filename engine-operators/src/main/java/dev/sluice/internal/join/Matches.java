package dev.sluice.internal.join;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.Pairs;
import dev.sluice.internal.join.table.JoinTable;
import dev.sluice.internal.vector.Rows;

/**
 * Lists the pairs of a probe row and a build row that have equal keys, in the order of the probe rows, and at most a
 * batch of them at a time. It can stop in the middle of a key's rows. Where the join gives probe rows without a match, it
 * lists their outer rows as {@link PairJoiner} wants them. One thread.
 */
final class Matches {
    private final JoinTable table;
    private final int maxPairs;
    private final boolean listsOuterRows;
    private final boolean pairsMayFail;

    /** For each probe row, the next build row to pair it with. */
    private int[] nextIds = {};

    private int row;
    private int rowCount;

    Matches(JoinTable table, JoinColumns columns, int maxPairs) {
        this.table = table;
        this.maxPairs = maxPairs;
        this.listsOuterRows = columns.type.givesUnmatchedProbeRows();
        this.pairsMayFail = columns.hasResidual();
    }

    /** Starts on a block, given the first build row for each of its rows. The array is overwritten. */
    void start(int[] firstIds, int count) {
        nextIds = firstIds;
        row = 0;
        rowCount = count;
    }

    /** Whether every pair of the block has been listed. */
    boolean isExhausted() {
        return row == rowCount;
    }

    /** Ends the block after the row that it is at; returns how many rows that leaves. */
    int cutShort() {
        rowCount = Math.min(rowCount, row + 1);
        return rowCount;
    }

    /** Lists more pairs, into an empty list. */
    void list(Pairs pairs) {
        pairs.makeRoom(Math.min(maxPairs, rowCount));
        if (table.hasUniqueKeys() && !listsOuterRows) {
            listUniqueKeys(pairs);
        } else if (table.hasUniqueKeys() && !pairsMayFail) {
            listEveryRow(pairs);
        } else {
            do {
                pairs.makeRoom(pairs.size() + 1);
                listChains(pairs, Math.min(maxPairs, pairs.probeRows().length));
            } while (row < rowCount && pairs.size() < maxPairs);
        }
    }

    private void listUniqueKeys(Pairs out) {
        int[] ids = nextIds;
        int[] rowsOut = out.probeRows();
        int[] idsOut = out.buildIds();
        int pairs = 0;
        int end = row + Math.min(rowCount - row, maxPairs);
        for (int at = row; at < end; at++) {
            int id = ids[at];
            rowsOut[pairs] = at; // Always store, then maybe advance: a branch here would mispredict.
            idsOut[pairs] = id;
            pairs += ~id >>> 31;
        }
        row = end;
        out.setSize(pairs);
    }

    private void listEveryRow(Pairs out) {
        int count = Math.min(rowCount - row, maxPairs);
        System.arraycopy(Rows.all(rowCount), row, out.probeRows(), 0, count);
        System.arraycopy(nextIds, row, out.buildIds(), 0, count);
        row += count;
        out.setSize(count);
    }

    private void listChains(Pairs out, int limit) {
        int[] rowsOut = out.probeRows();
        int[] idsOut = out.buildIds();
        int pairs = out.size();
        int at = row;
        for (; at < rowCount; at++) {
            int id = nextIds[at];
            boolean needsOuterRow = listsOuterRows && (pairsMayFail || id == NO_ROW);
            for (; id != NO_ROW && pairs < limit; id = table.next(id)) {
                rowsOut[pairs] = at;
                idsOut[pairs++] = id;
            }
            if (id != NO_ROW || (needsOuterRow && pairs == limit)) {
                nextIds[at] = id;
                break;
            }
            if (needsOuterRow) {
                rowsOut[pairs] = at;
                idsOut[pairs++] = NO_ROW;
            }
        }
        row = at;
        out.setSize(pairs);
    }
}
