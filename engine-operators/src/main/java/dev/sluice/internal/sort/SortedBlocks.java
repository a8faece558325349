package dev.sluice.internal.sort;

import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.spill.BlockFile;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import dev.sluice.type.RowType;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Puts the blocks that several drivers have sorted in line for one reader, by the position of their first rows.
 * Thread-safe.
 *
 * <p>Writers that are ahead wait once a budget of bytes is spent. The block that the reader needs is always admitted,
 * and some driver is always on its way to it, because a driver without a leaf takes the foremost job. After {@link
 * #overflowToDisk} no writer waits, so the sort can end and free its rows however slow the reader is.
 */
final class SortedBlocks implements AutoCloseable {
    private static final int UNKNOWN = -1;

    /** The queue is not reserved, so it stays within this part of the memory limit. */
    private static final int LIMIT_DIVISOR = 32;

    private final RowType type;
    private final long budget;
    private final Signal added;
    private final Signal taken;

    /** Held to create the file or append to it, so that the reader never waits for a write. */
    private final Object writing = new Object();

    private volatile @Nullable BlockFile file;

    // Changed under this.
    private final Map<Integer, Block> inMemory = new HashMap<>();
    private final Map<Integer, Integer> indexInFile = new HashMap<>();
    private volatile long queuedBytes;
    private int nextPosition;
    private int rowCount = UNKNOWN;

    SortedBlocks(TaskContext task, RowType type, int writers) {
        this.type = type;
        // Each writer needs room for about a leaf, or they would take turns.
        this.budget = Math.min(
                ExchangeBudget.of(task).bytes() * Math.max(1, writers / 2), task.memoryLimit() / LIMIT_DIVISOR);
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
        boolean admitted = position == nextPosition || queuedBytes <= budget || file != null;
        return admitted ? null : Blocked.of(BlockingReason.CONSUMER, taken.next());
    }

    /** Takes over the block. */
    void add(int position, Block block, Pool pool) {
        BlockFile overflow = file;
        if (overflow != null) {
            write(overflow, position, block, pool);
            return;
        }
        boolean awaited;
        synchronized (this) {
            inMemory.put(position, block);
            queuedBytes += ExchangeBudget.weigh(block);
            awaited = position == nextPosition;
        }
        if (awaited) {
            added.fire();
        }
    }

    synchronized @Nullable Blocked awaitBlock() {
        boolean ready = isDrained() || inMemory.containsKey(nextPosition) || indexInFile.containsKey(nextPosition);
        return ready ? null : Blocked.of(BlockingReason.PRODUCER, added.next());
    }

    /** Hands over the next block in order, if it has come. Only the reader calls it. */
    @Nullable
    Block take(Pool pool) {
        Block block;
        Integer index;
        synchronized (this) {
            block = dequeue(nextPosition);
            index = indexInFile.remove(nextPosition);
        }
        if (index != null) {
            block = Objects.requireNonNull(file).read(index, pool);
        }
        if (block != null) {
            synchronized (this) {
                nextPosition += block.rowCount();
            }
            taken.fire();
        }
        return block;
    }

    synchronized boolean isDrained() {
        return nextPosition == rowCount;
    }

    /** What the blocks in memory take. It takes no lock. */
    long queuedBytes() {
        return queuedBytes;
    }

    /** Sends every later block to disk. */
    void overflowToDisk(OperatorContext context) {
        if (file != null) {
            return;
        }
        synchronized (writing) {
            BlockFile overflow = file != null ? file : BlockFile.of(context.newSpillFile(type));
            synchronized (this) {
                file = overflow;
            }
        }
        taken.fire();
    }

    /** Moves a queued block to disk, after {@link #overflowToDisk}; returns whether there was one. */
    boolean spillOne(Pool pool) {
        int position;
        Block block;
        synchronized (this) {
            if (inMemory.isEmpty()) {
                return false;
            }
            position = inMemory.keySet().iterator().next();
            block = Objects.requireNonNull(dequeue(position));
        }
        write(Objects.requireNonNull(file), position, block, pool);
        return true;
    }

    @Override
    public synchronized void close() {
        inMemory.values().forEach(Block::close);
        inMemory.clear();
        BlockFile overflow = file;
        if (overflow != null) {
            overflow.close();
        }
    }

    private synchronized @Nullable Block dequeue(int position) {
        Block block = inMemory.remove(position);
        if (block != null) {
            queuedBytes -= ExchangeBudget.weigh(block);
        }
        return block;
    }

    private void write(BlockFile overflow, int position, Block block, Pool pool) {
        int index;
        try (block) {
            synchronized (writing) {
                index = overflow.blockCount();
                overflow.append(block, pool);
            }
        }
        synchronized (this) {
            indexInFile.put(position, index);
        }
        added.fire();
    }
}
