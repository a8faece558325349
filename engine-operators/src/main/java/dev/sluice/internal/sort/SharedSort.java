package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the drivers of one order by share, and its owner: their rows, the sort of those, and its output. Thread-safe.
 *
 * <p>It goes one of two ways, decided once. If the sort in memory starts before any driver spills, that sort gives all
 * rows, and a later spill only sends its output through disk. Otherwise it is <em>external</em>: every driver writes its
 * own rows as runs, and the reader merges them.
 */
final class SharedSort implements AutoCloseable {
    private final TaskContext task;
    private final SortOrder order;
    private final int drivers;
    private final SortJobs jobs = new SortJobs();
    private final Signal jobsChanged;
    private final SortedBlocks output;
    private final Runs runs = new Runs();

    // Changed under this.
    private final @Nullable StoredRows[] parts;
    private volatile @Nullable Sorter sorter;
    private volatile boolean external;
    private int contributors;
    private long contributedRows;
    private int rowsCopied;
    private int driversWritten;

    SharedSort(TaskContext task, SortOrder order, int drivers) {
        this.task = task;
        this.order = order;
        this.drivers = drivers;
        this.parts = new StoredRows[drivers];
        this.jobsChanged = task.newSignal(jobs);
        this.output = new SortedBlocks(task, order.type(), drivers);
    }

    SortJobs jobs() {
        return jobs;
    }

    /** It ends without a row if the sort is external, once {@link #runs} are complete. */
    SortedBlocks output() {
        return output;
    }

    Runs runs() {
        return runs;
    }

    /** Takes over one driver's rows. Returns true to the last driver, which must {@link #start} the sort. */
    synchronized boolean contribute(int driver, StoredRows rows) {
        parts[driver] = rows;
        contributedRows += rows.rowCount();
        return ++contributors == drivers;
    }

    synchronized long bytesToStart() {
        return Sorter.bytesToStart(task, contributedRows);
    }

    /** Starts the sort in memory, unless it has become external. */
    void start(Pool pool) {
        Sorter created = createSorter();
        if (created != null) {
            created.start(pool);
            output.expect(created.rowCount());
            wakePeers();
        }
    }

    boolean hasStarted() {
        return sorter != null;
    }

    /** One driver's part of what the sort in memory holds. It takes no lock. */
    long bytesPerDriver() {
        Sorter started = sorter;
        return started == null ? 0 : (started.bytes() + drivers - 1) / drivers;
    }

    /** Takes over a block of the sort in memory, whose rows are freed when the last has been copied out. */
    void addOutput(int position, Block block, Pool pool) {
        int rows = block.rowCount();
        output.add(position, block, pool);
        synchronized (this) {
            Sorter started = Objects.requireNonNull(sorter);
            rowsCopied += rows;
            if (rowsCopied == started.rowCount()) {
                started.close();
            }
        }
    }

    /** Makes the sort external unless it has started in memory; returns whether it is external. */
    boolean tryMakeExternal() {
        synchronized (this) {
            if (external || sorter != null) {
                return external;
            }
            external = true;
        }
        // The job of setting up will never be done, and peers may be waiting for it.
        jobs.finishOne();
        wakePeers();
        return true;
    }

    boolean isExternal() {
        return external;
    }

    /** Hands a driver of an external sort its rows back, once. */
    synchronized @Nullable StoredRows withdraw(int driver) {
        StoredRows rows = parts[driver];
        parts[driver] = null;
        return rows;
    }

    /** Says that one more driver of an external sort has written all its rows. */
    void finishWriting() {
        boolean last;
        synchronized (this) {
            last = ++driversWritten == drivers;
        }
        if (last) {
            output.expect(0);
        }
    }

    @Nullable
    Blocked awaitJob() {
        synchronized (jobs) {
            return jobs.isStarved() ? Blocked.of(BlockingReason.PEERS, jobsChanged.next()) : null;
        }
    }

    /** Called after anything that may have added a job or ended the last. */
    void wakePeers() {
        jobsChanged.fire();
    }

    @Override
    public synchronized void close() {
        output.close();
        runs.close();
        heldParts().forEach(StoredRows::close);
        Sorter started = sorter;
        if (started != null) {
            started.close();
        }
    }

    private synchronized @Nullable Sorter createSorter() {
        if (!external) {
            List<StoredRows> all = heldParts();
            sorter = new Sorter(task, order, StoredRows.concat(all.get(0).type(), all), jobs);
            Arrays.fill(parts, null);
        }
        return sorter;
    }

    private List<StoredRows> heldParts() {
        List<StoredRows> held = new ArrayList<>(drivers);
        for (StoredRows part : parts) {
            if (part != null) {
                held.add(part);
            }
        }
        return held;
    }
}
