package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.table.KeyRange;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.RowStore;
import dev.sluice.internal.vector.StoredRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The rows and key ranges that a join's build drivers have handed in. Thread-safe. */
final class CollectedRows implements AutoCloseable {
    private static final long MAX_COPIED_BYTES = 256 << 10;

    private final JoinColumns columns;
    private final List<StoredRows> parts = new ArrayList<>();
    private final KeyRange[] ranges;

    CollectedRows(JoinColumns columns) {
        this.columns = columns;
        this.ranges = new KeyRange[columns.keys.size()];
        Arrays.fill(ranges, KeyRange.NONE);
    }

    /** Takes over the rows. */
    synchronized void add(StoredRows rows, KeyRange[] keyRanges) {
        parts.add(rows);
        Arrays.setAll(ranges, key -> ranges[key].with(keyRanges[key]));
    }

    /** What to reserve before {@link #take}. */
    synchronized long bytesToTake() {
        return fitOnePage() ? 2 * bytes() : 0;
    }

    /** Hands over all rows. A few are copied to one page, which output can then refer to without a copy. */
    synchronized BuildSide take(Pool pool) {
        StoredRows rows = fitOnePage() ? copy(pool) : StoredRows.concat(columns.storedType, parts);
        close();
        try {
            return new BuildSide(columns, rows, List.of(ranges));
        } catch (RuntimeException | Error e) {
            rows.close();
            throw e;
        }
    }

    @Override
    public synchronized void close() {
        parts.forEach(StoredRows::close);
        parts.clear();
    }

    /** Whether the rows are on several pages, and need not be. */
    private boolean fitOnePage() {
        return parts.stream().mapToInt(StoredRows::pageCount).sum() > 1
                && parts.stream().mapToLong(StoredRows::rowCount).sum() <= StoredRows.PAGE_ROWS
                && bytes() <= MAX_COPIED_BYTES;
    }

    private long bytes() {
        return parts.stream().mapToLong(StoredRows::bytes).sum();
    }

    private StoredRows copy(Pool pool) {
        try (RowStore store = new RowStore(pool, columns.storedType)) {
            for (StoredRows part : parts) {
                for (int page = 0; page < part.pageCount(); page++) {
                    store.append(part.page(page));
                }
            }
            return store.finish();
        }
    }
}
