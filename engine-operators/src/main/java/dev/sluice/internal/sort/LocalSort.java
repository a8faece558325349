package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.TaskContext;
import org.jspecify.annotations.Nullable;

/** One sort of stored rows by a single worker, in bounded steps, as far as the rows that are wanted. One thread. */
final class LocalSort implements AutoCloseable {
    private final SortJobs jobs = new SortJobs();
    private final Sorter sorter;
    private final SortWorker worker;
    private long rowsLeft;

    /** Takes over the rows, and has the worker to itself until it is closed. */
    LocalSort(TaskContext task, SortOrder order, StoredRows rows, SortWorker worker, long wanted) {
        this.sorter = new Sorter(task, order, rows, jobs);
        this.worker = worker;
        this.rowsLeft = Math.min(wanted, rows.rowCount());
    }

    /** To be started before the first step. */
    Sorter sorter() {
        return sorter;
    }

    boolean isFinished() {
        return rowsLeft == 0;
    }

    /** Takes a step, and hands over the next rows if they are ready. */
    @Nullable
    Block step(Pool pool, long maxBytes) {
        if (!worker.hasSortedRows()) {
            worker.step(jobs);
            return null;
        }
        Block next = worker.nextBlock(pool, rowsLeft, maxBytes);
        rowsLeft -= next.rowCount();
        return next;
    }

    @Override
    public void close() {
        sorter.close();
        worker.dropLeaf();
    }
}
