package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sorts one driver's rows in bounded steps, as often as it is asked to. Rows that are appended during a sort wait for
 * the next. One thread.
 */
public final class DriverSort implements AutoCloseable {
    private final OperatorContext context;
    private final Pool pool;
    private final SortOrder order;
    private final SortBuffer buffer;
    private final SortWorker worker = new SortWorker();
    private SortJobs jobs = new SortJobs();
    private @Nullable Sorter sorter;
    private boolean started;
    private long rowsLeft;

    public DriverSort(OperatorContext context, SortOrder order) {
        this.context = context;
        this.pool = Pool.of(context.memory());
        this.order = order;
        this.buffer = new SortBuffer(context, order);
    }

    /** How many rows wait for the next sort. */
    public int rowCount() {
        return buffer.rowCount();
    }

    /** Copies a borrowed block; returns false, having done nothing, if the driver must first wait for memory. */
    public boolean tryAppend(Block block) {
        return buffer.tryAppend(block);
    }

    /** Begins a sort of the waiting rows, which goes only as far as the first {@code wanted}. None may be under way. */
    public void begin(long wanted) {
        jobs = new SortJobs();
        sorter = new Sorter(context.task(), order, buffer.finish(), jobs);
        started = false;
        rowsLeft = Math.min(wanted, sorter.rowCount());
        endIfDone();
    }

    /** Whether a sort has begun and has more rows to give. */
    public boolean isSorting() {
        return sorter != null;
    }

    /** Takes a step of the sort, unless it must wait for memory, and hands over the next rows if they are ready. */
    public @Nullable Block step() {
        Sorter current = Objects.requireNonNull(sorter, "no sort is under way");
        if (!started) {
            if (!context.reserve(current.bytesToStart())) {
                return null;
            }
            current.start(pool);
            started = true;
        } else if (worker.hasSortedRows()) {
            Block next = worker.nextBlock(pool, rowsLeft);
            rowsLeft -= next.rowCount();
            endIfDone();
            context.reportProgress();
            return next;
        } else {
            worker.step(jobs);
        }
        context.reportProgress();
        return null;
    }

    @Override
    public void close() {
        rowsLeft = 0;
        endIfDone();
        buffer.close();
    }

    private void endIfDone() {
        if (rowsLeft == 0 && sorter != null) {
            sorter.close();
            sorter = null;
            worker.dropLeaf();
        }
    }
}
