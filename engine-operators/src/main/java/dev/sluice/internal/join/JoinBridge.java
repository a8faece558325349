package dev.sluice.internal.join;

import dev.sluice.connector.ColumnFilter;
import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.spill.Partitions;
import dev.sluice.internal.operator.PeerBarrier;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the two sides of a join meet. It owns the build rows from when a driver hands them in, so no driver's end can
 * free memory that another is using. It frees the table when that is published and the last probe is closed, or else
 * when it is closed itself. Thread-safe.
 */
final class JoinBridge implements AutoCloseable {
    final Partitions partitions;
    final CollectedRows collected;
    final SharedTable table;
    final PeerBarrier builders;
    final JobBoard jobs;

    /** The keys whose filters some scan takes. Written only while the plan is compiled. */
    final BitSet scannedKeys;

    private final Signal ready;

    // Guarded by this.
    private @Nullable JoinFilters filters;
    private int closedProbes;
    private boolean probesDone;

    /** Written under the lock; scans and probes read it without, between batches. */
    private volatile boolean published;

    JoinBridge(TaskContext task, JoinColumns columns, int buildDrivers, BitSet scannedKeys) {
        this.scannedKeys = scannedKeys;
        this.partitions = Partitions.ofBuild(columns, 0);
        this.collected = new CollectedRows(columns, partitions);
        this.table = new SharedTable(task, partitions);
        this.builders = new PeerBarrier(task, buildDrivers);
        this.jobs = new JobBoard(task);
        this.ready = task.newSignal(this);
    }

    /** Takes over the filters, before anything is allocated for them. */
    synchronized void adopt(JoinFilters unfilled) {
        filters = unfilled;
    }

    /** Says that the table is filled or all its rows are spilled, and that no build driver touches them again. */
    void publish() {
        table.open();
        synchronized (this) {
            published = true;
            freeIfUnused();
        }
        ready.fire();
        jobs.end();
    }

    /** The wait for the table; null once it is published. */
    @Nullable
    Blocked await() {
        if (published) {
            return null;
        }
        synchronized (this) {
            return published ? null : Blocked.of(BlockingReason.JOIN_BUILD, ready.next());
        }
    }

    /** The filters for a key, on a scan's column; null before they are published. */
    synchronized @Nullable List<ColumnFilter> filters(int key, String column) {
        if (!published) {
            return null;
        }
        return filters == null ? List.of() : filters.on(key, column);
    }

    /** Says that one of the {@code probes} that use the table is closed. */
    synchronized void closeProbe(int probes) {
        probesDone = ++closedProbes == probes;
        freeIfUnused();
    }

    @Override
    public void close() {
        collected.close();
        free();
    }

    private void freeIfUnused() {
        if (published && probesDone) {
            free();
        }
    }

    private synchronized void free() {
        table.close();
        partitions.close();
        if (filters != null) {
            filters.close();
            filters = null;
        }
    }
}
