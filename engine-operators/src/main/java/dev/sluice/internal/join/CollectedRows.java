package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.spill.Partitions;
import dev.sluice.internal.join.spill.RowDump;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.RowStore;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.TaskContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows and key ranges that a join's build drivers have handed in. Either all become a table, or all the build side is
 * spilled: whichever is asked for first. Thread-safe.
 */
final class CollectedRows implements AutoCloseable {
    private static final long MAX_COPIED_BYTES = 256 << 10;

    /** Complete, and no longer written, once every driver has handed in. */
    final KeyRanges ranges;

    private final JoinColumns columns;
    private final Partitions partitions;

    // Guarded by this.
    private final List<StoredRows> parts = new ArrayList<>();
    private @Nullable RowDump dump;
    private boolean handedOver;

    // Written under the lock.
    private volatile boolean spilled;
    private volatile long spillableBytes;

    /** Borrows the partitions. */
    CollectedRows(JoinColumns columns, Partitions partitions) {
        this.columns = columns;
        this.partitions = partitions;
        this.ranges = new KeyRanges(columns);
    }

    /** Takes over the rows. */
    synchronized void add(StoredRows rows, KeyRanges keyRanges) {
        parts.add(rows);
        ranges.add(keyRanges);
        publishBytes();
    }

    /** What to reserve before {@link #plan}. */
    synchronized long bytesToPlan() {
        return !spilled && fitOnePage() ? 2 * bytes() : 0;
    }

    /**
     * An unallocated table of all rows, which stay here until {@link #handOver}; null if they are spilled. A few are copied
     * to one page, which output can then refer to without a copy.
     */
    synchronized @Nullable BuildSide plan(TaskContext task, Pool pool) {
        if (spilled) {
            return null;
        }
        StoredRows rows = fitOnePage() ? copy(pool) : StoredRows.concat(columns.storedType, parts);
        close();
        parts.add(rows);
        return new BuildSide(task, columns, rows, ranges);
    }

    /** Gives the rows to the table that was planned last, unless they have been spilled since. */
    synchronized boolean handOver() {
        if (!spilled) {
            handedOver = true;
            parts.clear();
            publishBytes();
        }
        return handedOver;
    }

    boolean isSpilled() {
        return spilled;
    }

    long spillableBytes() {
        return spillableBytes;
    }

    /** Decides that the build side is spilled, unless it is a table already. */
    synchronized void spill() {
        spilled = !handedOver;
    }

    /** Writes some rows, once they are spilled; returns whether there were any. */
    synchronized boolean writeStep(OperatorContext context) {
        if (!spilled || (dump == null && parts.isEmpty())) {
            return false;
        }
        dump = dump != null ? dump : new RowDump(parts.remove(parts.size() - 1), null, 0);
        if (!dump.step(context, partitions)) {
            dump.close();
            dump = null;
        }
        publishBytes();
        return true;
    }

    @Override
    public synchronized void close() {
        parts.forEach(StoredRows::close);
        parts.clear();
        if (dump != null) {
            dump.close();
        }
    }

    /** Rows without columns count too, because their table takes memory. */
    private void publishBytes() {
        long bytes = dump == null ? 0 : dump.bytes();
        for (StoredRows part : parts) {
            bytes += part.bytes() + part.rowCount();
        }
        spillableBytes = bytes;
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
