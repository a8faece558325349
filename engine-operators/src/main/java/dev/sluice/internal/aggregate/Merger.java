package dev.sluice.internal.aggregate;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.text.Sizes;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Merges partitions one at a time into complete groups, and gives their output. One that does not fit a table is split
 * again, so that tables stay small however many groups there are.
 *
 * <p>A table that is spilled in the middle of a merge also has its partition split, and one of a few groups is not
 * spilled. So a merge comes to its end however often it is interrupted. One thread.
 */
final class Merger implements AutoCloseable {
    /** Keys that are still together after this many splits have one hash, and their table just grows. */
    private static final int MAX_DEPTH = 5;

    /** Under this part of a full table, a merge is not worth interrupting. */
    private static final int SMALL_TABLE_DIVISOR = 32;

    /** A group's values are held, copied into one list, and made into a result. */
    private static final int COPIES_OF_VALUES = 3;

    private enum Phase {
        TAKING,
        MERGING,
        SPLITTING,
        GIVING,
        FINISHED
    }

    private final OperatorContext context;
    private final StateLayout layout;
    private final Thresholds thresholds;
    private final Aggregator table;
    private final MergeBridge bridge;
    private final OutputMaker output;
    private final long share;
    private final Deque<Partition> ownPartitions = new ArrayDeque<>(0);

    /** States that have left the table, on their way to be split or given. */
    private final Partition loose = new Partition(0);

    private Partition current = new Partition(0);
    private @Nullable Partitioner splitter;
    private boolean hasTurn;
    private Phase phase;

    /** Takes over the table. Any groups in it are complete, and are given first. */
    Merger(OperatorContext context, StateLayout layout, Thresholds thresholds, Aggregator table, MergeBridge bridge) {
        this.context = context;
        this.layout = layout;
        this.thresholds = thresholds;
        this.table = table;
        this.bridge = bridge;
        this.output = new OutputMaker(Pool.of(context.memory()), layout);
        this.share = Thresholds.share(context);
        this.phase = table.isEmpty() ? Phase.TAKING : Phase.GIVING;
    }

    boolean isFinished() {
        return phase == Phase.FINISHED;
    }

    @Nullable
    Blocked isBlocked() {
        return needsTurn() ? bridge.awaitTurn() : null;
    }

    /** Does one step, and hands over output if it has any. */
    @Nullable
    Block step() {
        context.reportProgress();
        if (output.isIdle()) {
            switch (phase) {
                case TAKING -> take();
                case MERGING -> merge();
                case SPLITTING -> split(Objects.requireNonNull(splitter));
                case GIVING -> give();
                case FINISHED -> {}
            }
        }
        Block given = output.tryStep(context);
        if (given != null) {
            // The next call may come only after a peer has given output too.
            endTurn();
        }
        return given;
    }

    long bytesToSpill() {
        return Partition.bytesToSpill(ownPartitions)
                + (splitter == null ? 0 : splitter.bytesToSpill())
                + current.bytesToSpill()
                + loose.bytesToSpill()
                + tableBytesToSpill();
    }

    /** Spills a block; returns false if there is none. */
    boolean spillStep() {
        if (Partition.spillBlock(context, ownPartitions)
                || (splitter != null && splitter.spillBlock())
                || current.spillBlock(context)
                || loose.spillBlock(context)) {
            return true;
        }
        if (tableBytesToSpill() == 0) {
            return false;
        }
        if (phase == Phase.MERGING) {
            startSplit();
        }
        loose.add(table.drainToSpill(blockRows()));
        return loose.spillBlock(context);
    }

    @Override
    public void close() {
        output.close();
        table.close();
        loose.close();
        current.close();
        ownPartitions.forEach(Partition::close);
        if (splitter != null) {
            splitter.close();
        }
        endTurn();
    }

    private void take() {
        endTurn();
        Partition next = ownPartitions.isEmpty() ? bridge.take() : ownPartitions.pop();
        current = next == null ? current : next;
        phase = next == null ? Phase.FINISHED : Phase.MERGING;
    }

    private void merge() {
        if (table.isFull() && canSplit()) {
            startSplit();
        } else if (needsTurn()) {
            hasTurn = bridge.tryTakeTurn();
        } else {
            current.offerFirst(context, table.maxRows(), table::tryAddStates);
            checkLoneGroup();
            phase = current.isEmpty() ? Phase.GIVING : phase;
        }
    }

    private void checkLoneGroup() {
        long limit = context.task().memoryLimit();
        if (table.size() == 1 && layout.keepsValues() && table.bytes() > limit / COPIES_OF_VALUES) {
            throw new SluiceException(
                    MEMORY_LIMIT,
                    "the values of one group take over " + Sizes.format(table.bytes())
                            + ", and must fit in a third of the "
                            + Sizes.format(limit) + " limit: a group cannot be finished from disk."
                            + " Raise the limit, or group by more keys.");
        }
    }

    private void startSplit() {
        context.count("partitionsSplit", 1);
        splitter = new Partitioner(
                context,
                layout,
                thresholds,
                current.depth() + 1,
                Partitioner.FANOUT,
                current.rowsInMemory() + table.size());
        phase = Phase.SPLITTING;
    }

    private void split(Partitioner target) {
        if (!loose.isEmpty()) {
            loose.offerFirst(context, Integer.MAX_VALUE, target::tryAdd);
        } else if (!table.isEmpty()) {
            loose.add(table.tryDrain(blockRows()));
        } else if (!current.isEmpty()) {
            current.offerFirst(context, Integer.MAX_VALUE, target::tryAdd);
        } else {
            target.finish().stream().filter(partition -> !partition.isEmpty()).forEach(ownPartitions::push);
            splitter = null;
            phase = Phase.TAKING;
        }
    }

    private void give() {
        output.set(loose.isEmpty() ? table.tryDrain(blockRows()) : loose.tryTake(context));
        phase = loose.isEmpty() && table.isEmpty() ? Phase.TAKING : phase;
    }

    private int blockRows() {
        return phase == Phase.GIVING ? context.task().batchRows() : Aggregator.BLOCK_ROWS;
    }

    private boolean canSplit() {
        return table.size() > 1 && current.depth() < MAX_DEPTH;
    }

    private long tableBytesToSpill() {
        boolean small = table.size() <= thresholds.tableGroups() / SMALL_TABLE_DIVISOR
                && table.bytes() <= thresholds.tableBytes() / SMALL_TABLE_DIVISOR;
        return phase == Phase.MERGING && (small || !canSplit()) ? 0 : table.bytesToSpill();
    }

    private boolean needsTurn() {
        if (phase != Phase.MERGING || hasTurn) {
            return false;
        }
        return (!canSplit() && table.bytes() > share) || current.nextBlockBytes() > 2 * share;
    }

    private void endTurn() {
        if (hasTurn) {
            hasTurn = false;
            bridge.endTurn();
        }
    }
}
