package dev.sluice.internal.streaming;

import dev.sluice.internal.group.Words;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Numbers the runs of equal keys in one block after another. The last run of a block may go on in the next. One thread. */
public final class Runs {
    private final Decoded column = new Decoded();
    private int[] ids = {};
    private int[] starts = {};
    private int startCount;

    /** The run of each row. If an earlier run was given, that one is 0. */
    public int[] ids() {
        return ids;
    }

    /** The rows that start a run. */
    public int[] starts() {
        return starts;
    }

    public int startCount() {
        return startCount;
    }

    /** Finds the runs of a block of keys, which follows the one row of {@code earlier}, if there is one. */
    public void find(Block keys, @Nullable Block earlier) {
        int rows = keys.rowCount();
        if (ids.length < rows) {
            ids = new int[rows];
            starts = new int[rows];
        }
        // Until they are summed, the ids are 1 where a row differs from the one before it.
        Arrays.fill(ids, 0, rows, 0);
        for (int key = 0; key < keys.type().size(); key++) {
            markChanges(keys.column(key));
            ids[0] |= earlier == null || differInFirstRow(earlier.column(key), keys.column(key)) ? 1 : 0;
        }
        int count = 0;
        int offset = earlier == null ? -1 : 0;
        for (int row = 0; row < rows; row++) {
            starts[count] = row;
            count += ids[row];
            ids[row] = count + offset;
        }
        startCount = count;
    }

    private static boolean differInFirstRow(Vector left, Vector right) {
        return Ordering.compare(left.base(), left.position(0), right.base(), right.position(0)) != 0;
    }

    private void markChanges(Vector key) {
        int rows = key.size();
        int[] positions = column.set(key).positions();
        FlatVector base = column.base();
        if (Layout.of(key.type()) == Layout.LONG) {
            long[] words = column.longs();
            boolean[] nulls = column.nulls();
            Words.replaceNulls(words, nulls, rows, 0);
            for (int row = 1; nulls != null && row < rows; row++) {
                ids[row] |= nulls[row] != nulls[row - 1] ? 1 : 0;
            }
            for (int row = 1; row < rows; row++) {
                ids[row] |= words[row] != words[row - 1] ? 1 : 0;
            }
            return;
        }
        for (int row = 1; row < rows; row++) {
            if (ids[row] == 0 && positions[row] != positions[row - 1]) {
                ids[row] = Ordering.compare(base, positions[row], base, positions[row - 1]) != 0 ? 1 : 0;
            }
        }
    }
}
