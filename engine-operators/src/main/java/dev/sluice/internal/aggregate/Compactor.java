package dev.sluice.internal.aggregate;

import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import java.util.List;

/**
 * Keeps one driver's partitions in proportion to their groups and not to the input. Each time that they have doubled it
 * merges the rows of one partition after another, for as long as that halves them. One thread.
 */
final class Compactor implements AutoCloseable {
    private final OperatorContext context;
    private final List<Partition> partitions;
    private final Aggregator table;
    private final Partition unmerged = new Partition(0);
    private final long leastRows;
    private long nextRows;
    private int current = -1;
    private long rowsBefore;
    private boolean draining;

    Compactor(OperatorContext context, StateLayout layout, Thresholds thresholds, List<Partition> partitions) {
        this.context = context;
        this.partitions = partitions;
        this.table = new Aggregator(context, layout, thresholds);
        this.leastRows = thresholds.patienceRows();
        this.nextRows = leastRows;
    }

    /** Does one step of compaction and returns true, or returns false if none is due. */
    boolean step() {
        if (current < 0) {
            if (rows() < nextRows) {
                return false;
            }
            start(0);
        }
        context.reportProgress();
        if (draining) {
            drain();
        } else if (unmerged.isEmpty() || table.isFull()) {
            draining = true;
        } else {
            unmerged.offerFirst(table::tryAddStates);
        }
        return true;
    }

    @Override
    public void close() {
        table.close();
        unmerged.close();
    }

    private void start(int partition) {
        current = partition;
        rowsBefore = partitions.get(partition).rows();
        unmerged.takeAll(partitions.get(partition));
    }

    private void drain() {
        Partition partition = partitions.get(current);
        Block states = table.drain(Aggregator.BLOCK_ROWS);
        if (states != null) {
            partition.add(states);
            return;
        }
        draining = false;
        partition.takeAll(unmerged);
        context.count("rowsCompactedAway", rowsBefore - partition.rows());
        if (2 * partition.rows() <= rowsBefore && current + 1 < partitions.size()) {
            start(current + 1);
        } else {
            current = -1;
            nextRows = Math.max(leastRows, 2 * rows());
        }
    }

    private long rows() {
        long rows = 0;
        for (Partition partition : partitions) {
            rows += partition.rows();
        }
        return rows;
    }
}
