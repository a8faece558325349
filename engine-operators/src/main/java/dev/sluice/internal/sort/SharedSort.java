package dev.sluice.internal.sort;

import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the drivers of one order by share, and its owner: their rows, the sort of those, and its output. Thread-safe. */
final class SharedSort implements AutoCloseable {
    private final TaskContext task;
    private final SortOrder order;
    private final int drivers;
    private final SortJobs jobs = new SortJobs();
    private final Signal jobsChanged;
    private final SortedBlocks output;

    // Guarded by this.
    private final List<StoredRows> parts = new ArrayList<>();
    private @Nullable Sorter sorter;

    SharedSort(TaskContext task, SortOrder order, int drivers) {
        this.task = task;
        this.order = order;
        this.drivers = drivers;
        this.jobsChanged = task.newSignal(jobs);
        this.output = new SortedBlocks(task, drivers);
    }

    SortJobs jobs() {
        return jobs;
    }

    SortedBlocks output() {
        return output;
    }

    /** Takes over one driver's rows. The last driver is lent the sorter of them all, and must start it. */
    synchronized @Nullable Sorter contribute(StoredRows rows) {
        parts.add(rows);
        if (parts.size() == drivers) {
            sorter = new Sorter(task, order, StoredRows.concat(rows.type(), parts), jobs);
        }
        return sorter;
    }

    @Nullable
    Blocked awaitJob() {
        synchronized (jobs) {
            return jobs.isStarved() ? new Blocked(BlockingReason.PEERS, jobsChanged.next()) : null;
        }
    }

    /** Called after anything that may have added a job or ended the last. */
    void wakePeers() {
        jobsChanged.fire();
    }

    @Override
    public synchronized void close() {
        output.close();
        parts.forEach(StoredRows::close);
        if (sorter != null) {
            sorter.close();
        }
    }
}
