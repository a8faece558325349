package dev.sluice.internal.join.spill;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.RowStore;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import org.jspecify.annotations.Nullable;

/** Rows in memory that may have to go to disk: it collects them, and either hands them over or writes them. One thread. */
public final class RowBuffer implements AutoCloseable {
    private final OperatorContext context;
    private final RowStore store;
    private @Nullable RowDump dump;

    public RowBuffer(OperatorContext context, RowType type) {
        this.context = context;
        this.store = new RowStore(Pool.of(context.memory()), type);
    }

    public boolean isEmpty() {
        return dump == null && store.rowCount() == 0;
    }

    /** Whether there is enough for blocks of a good size, or writing has begun. */
    public boolean shouldWrite() {
        return dump != null || store.rowCount() >= RowDump.STEP_ROWS || store.bytes() >= RowDump.stepBytes(context);
    }

    public int rowCount() {
        return store.rowCount();
    }

    /** Not 0 unless it is empty, even for rows without columns. */
    public long bytes() {
        return store.bytes() + store.rowCount() + (dump == null ? 0 : dump.bytes());
    }

    public long bytesToAppend(Block rows) {
        return store.bytesToAppend(rows);
    }

    /** What to reserve for reading the next block of {@code rows}, and appending it. */
    public long bytesToAppendNext(SpilledRows rows) {
        return 3 * rows.bytesToRead() + 2 * store.bytes() / (1 + store.rowCount() / StoredRows.PAGE_ROWS);
    }

    public void append(Block rows) {
        store.append(rows);
    }

    /** Hands over the rows that it has not begun to write. */
    public StoredRows finish() {
        return store.finish();
    }

    /** Writes some rows; returns whether there were any. */
    public boolean writeStep(Destination destination) {
        if (isEmpty()) {
            return false;
        }
        dump = dump != null ? dump : new RowDump(store.finish(), null, 0);
        if (!dump.step(context, destination)) {
            dump.close();
            dump = null;
        }
        return true;
    }

    @Override
    public void close() {
        store.close();
        if (dump != null) {
            dump.close();
        }
    }
}
