package dev.sluice.internal.join.merge;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.MatchedRows;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.type.RowType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some consecutive and complete runs of equal keys from a merge join's build side. The first may have any length; the
 * others together are less than a batch. One thread.
 */
final class Runs implements AutoCloseable {
    private final StoredRows rows;

    /** The first id of each run, and then the number of rows. */
    private final int[] starts;

    private final boolean last;
    private final BlockKeys keys;
    private @Nullable Block firstRows;
    private @Nullable MatchedRows matched;

    /** Takes over the rows, even if it throws. */
    Runs(Pool pool, JoinColumns columns, StoredRows rows, int[] starts, boolean last) {
        this.rows = rows;
        this.starts = starts;
        this.last = last;
        this.keys = new BlockKeys(columns.keys.size());
        try {
            if (count() > 0) {
                readKeys(pool, columns);
            }
            if (columns.type.tracksBuildRows()) {
                matched = new MatchedRows(rows);
                matched.allocate(pool);
                matched.clearJob().finish();
            }
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    StoredRows rows() {
        return rows;
    }

    int count() {
        return starts.length - 1;
    }

    /** Whether the build side ends with these. */
    boolean areLast() {
        return last;
    }

    /** By run. */
    BlockKeys keys() {
        return keys;
    }

    int firstId(int run) {
        return starts[run];
    }

    /** The next row of the same run, or {@code NO_ROW}. */
    int next(int id) {
        return id + 1 < starts[1] || Arrays.binarySearch(starts, id + 1) < 0 ? id + 1 : NO_ROW;
    }

    /** Null unless the join's type tracks build rows. */
    @Nullable
    MatchedRows matched() {
        return matched;
    }

    @Override
    public void close() {
        if (firstRows != null) {
            firstRows.close();
        }
        if (matched != null) {
            matched.close();
        }
        rows.close();
    }

    /** The keys are the first of the stored columns. */
    private void readKeys(Pool pool, JoinColumns columns) {
        int keyColumns = Arrays.stream(columns.storedKeyChannels).max().orElseThrow() + 1;
        RowType type = rows.type().select(rows.type().names().subList(0, keyColumns));
        firstRows = rows.gather(pool, type, starts, count());
        keys.set(firstRows, columns.storedKeyChannels);
    }
}
