package dev.sluice.internal.sort;

import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts the blocks that several drivers have sorted in line for one reader, by the position of their first rows.
 * Thread-safe.
 *
 * <p>Writers that are ahead wait once a budget of bytes is spent. The block that the reader needs is always admitted,
 * and some driver is always on its way to it, because a driver without a leaf takes the foremost job.
 */
final class SortedBlocks implements AutoCloseable {
    private static final int UNKNOWN = -1;

    private final long budget;
    private final Signal added;
    private final Signal taken;

    // Guarded by this.
    private final Map<Integer, Block> byPosition = new HashMap<>();
    private long queuedBytes;
    private int nextPosition;
    private int rowCount = UNKNOWN;

    SortedBlocks(TaskContext task, int writers) {
        // Each writer needs room for about a leaf, or they would take turns.
        this.budget = ExchangeBudget.of(task).bytes() * Math.max(1, writers / 2);
        this.added = task.newSignal(this);
        this.taken = task.newSignal(this);
    }

    /** Says how many rows will come in all. The data ends only when that many have been taken. */
    void expect(int rows) {
        synchronized (this) {
            rowCount = rows;
        }
        added.fire();
    }

    synchronized @Nullable Blocked awaitRoom(int position) {
        boolean admitted = position == nextPosition || queuedBytes <= budget;
        return admitted ? null : new Blocked(BlockingReason.CONSUMER, taken.next());
    }

    /** Takes over the block. */
    void add(int position, Block block) {
        boolean awaited;
        synchronized (this) {
            byPosition.put(position, block);
            queuedBytes += ExchangeBudget.weigh(block);
            awaited = position == nextPosition;
        }
        if (awaited) {
            added.fire();
        }
    }

    synchronized @Nullable Blocked awaitBlock() {
        boolean ready = isDrained() || byPosition.containsKey(nextPosition);
        return ready ? null : new Blocked(BlockingReason.PRODUCER, added.next());
    }

    /** Hands over the next block in order, if it has come. */
    @Nullable
    Block take() {
        Block block;
        synchronized (this) {
            block = byPosition.remove(nextPosition);
            if (block == null) {
                return null;
            }
            nextPosition += block.rowCount();
            queuedBytes -= ExchangeBudget.weigh(block);
        }
        taken.fire();
        return block;
    }

    synchronized boolean isDrained() {
        return nextPosition == rowCount;
    }

    @Override
    public synchronized void close() {
        byPosition.values().forEach(Block::close);
        byPosition.clear();
    }
}
