package dev.sluice.internal.aggregate;

import dev.sluice.operator.OperatorContext;
import java.util.List;

/**
 * Keeps what one driver's partitions hold in memory in proportion to their groups and not to the input. Each time that
 * they have doubled it merges the rows of one partition after another, for as long as that halves them. One thread.
 */
final class Compactor implements AutoCloseable {
    private static final int NONE = -1;

    private final OperatorContext context;
    private final List<Partition> partitions;
    private final Aggregator table;
    private final Partition unmerged = new Partition(0);
    private final long leastRows;
    private long nextRows;
    private int current = NONE;
    private long rowsBefore;

    Compactor(OperatorContext context, StateLayout layout, Thresholds thresholds, List<Partition> partitions) {
        this.context = context;
        this.partitions = partitions;
        this.table = new Aggregator(context, layout, thresholds);
        this.leastRows = thresholds.patienceRows();
        this.nextRows = leastRows;
    }

    /** Does one step of compaction and returns true, or returns false if none is due. */
    boolean step() {
        if (current == NONE) {
            if (rows() < nextRows) {
                return false;
            }
            start(0);
        }
        if (!unmerged.isEmpty() && !table.isFull()) {
            unmerged.offerFirst(context, table.maxRows(), table::tryAddStates);
            return true;
        }
        Partition partition = partitions.get(current);
        if (!table.isEmpty()) {
            partition.add(table.tryDrain(Aggregator.BLOCK_ROWS));
        }
        if (table.isEmpty()) {
            end(partition);
        }
        return true;
    }

    long bytesToSpill() {
        return unmerged.bytesToSpill() + table.bytesToSpill();
    }

    /** Returns some of what it holds to its partition, from where it can be spilled; false if there is no more. */
    boolean giveUpStep() {
        if (table.bytesToSpill() > 0) {
            partitions.get(current).add(table.drainToSpill(Aggregator.BLOCK_ROWS));
            return true;
        }
        if (!unmerged.isEmpty()) {
            partitions.get(current).takeAll(unmerged);
            return true;
        }
        current = table.isEmpty() ? NONE : current;
        return false;
    }

    @Override
    public void close() {
        table.close();
        unmerged.close();
    }

    private void start(int partition) {
        current = partition;
        rowsBefore = partitions.get(partition).rowsInMemory();
        unmerged.takeInMemory(partitions.get(partition));
    }

    private void end(Partition partition) {
        partition.takeAll(unmerged);
        context.count("rowsCompactedAway", rowsBefore - partition.rowsInMemory());
        if (2 * partition.rowsInMemory() <= rowsBefore && current + 1 < partitions.size()) {
            start(current + 1);
        } else {
            current = NONE;
            nextRows = Math.max(leastRows, 2 * rows());
        }
    }

    private long rows() {
        long rows = 0;
        for (Partition partition : partitions) {
            rows += partition.rowsInMemory();
        }
        return rows;
    }
}
