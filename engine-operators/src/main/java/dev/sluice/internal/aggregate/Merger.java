package dev.sluice.internal.aggregate;

import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Merges partitions one at a time into complete groups. One that does not fit a table is split again, so that tables stay
 * small however many groups there are. One thread.
 */
final class Merger implements AutoCloseable {
    /** Keys that are still together after this many splits have one hash, and their table just grows. */
    private static final int MAX_DEPTH = 5;

    private enum Phase {
        TAKING,
        MERGING,
        FLUSHING,
        GIVING,
        FINISHED
    }

    private final OperatorContext context;
    private final StateLayout layout;
    private final Thresholds thresholds;
    private final Aggregator table;
    private final MergeBridge bridge;
    private final Deque<Partition> ownPartitions = new ArrayDeque<>();
    private Partition current = new Partition(0);
    private @Nullable Partitioner splitter;
    private Phase phase = Phase.TAKING;

    /** Borrows the table, which must be empty. */
    Merger(OperatorContext context, StateLayout layout, Thresholds thresholds, Aggregator table, MergeBridge bridge) {
        this.context = context;
        this.layout = layout;
        this.thresholds = thresholds;
        this.table = table;
        this.bridge = bridge;
    }

    boolean isFinished() {
        return phase == Phase.FINISHED;
    }

    /** Does one step, and returns the states of complete groups if it has any. */
    @Nullable
    Block step() {
        context.reportProgress();
        switch (phase) {
            case TAKING -> take();
            case MERGING -> merge();
            case FLUSHING -> flush();
            case GIVING -> {
                Block states = table.drain(context.task().batchRows());
                phase = states == null ? Phase.TAKING : phase;
                return states;
            }
            case FINISHED -> {}
        }
        return null;
    }

    @Override
    public void close() {
        current.close();
        ownPartitions.forEach(Partition::close);
        if (splitter != null) {
            splitter.close();
        }
    }

    private void take() {
        Partition next = ownPartitions.isEmpty() ? bridge.take() : ownPartitions.pop();
        current = next == null ? current : next;
        phase = next == null ? Phase.FINISHED : Phase.MERGING;
    }

    private void merge() {
        if (splitter != null) {
            split(splitter);
        } else if (current.isEmpty()) {
            phase = Phase.GIVING;
        } else if (table.isFull() && current.depth() < MAX_DEPTH) {
            context.count("partitionsSplit", 1);
            splitter = new Partitioner(context, layout, thresholds, current.depth() + 1);
            phase = Phase.FLUSHING;
        } else {
            current.offerFirst(table::tryAddStates);
        }
    }

    /** Puts the table's groups back with the rest of the partition. */
    private void flush() {
        Block states = table.drain(Aggregator.BLOCK_ROWS);
        if (states == null) {
            phase = Phase.MERGING;
        } else {
            current.add(states);
        }
    }

    private void split(Partitioner target) {
        if (!current.isEmpty()) {
            current.offerFirst(target::tryAdd);
            return;
        }
        target.finish().stream().filter(partition -> !partition.isEmpty()).forEach(ownPartitions::push);
        splitter = null;
        phase = Phase.TAKING;
    }
}
