package dev.sluice.internal.task;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Footprint;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The blocks between a task's last operators and its reader, bounded by bytes. Thread-safe.
 *
 * <p>It takes any block, and tells the producer to wait afterwards, so a block larger than the capacity still passes. It
 * never says that the data has ended: a reader learns that from the task's outcome, so no failure can look like an end.
 */
public final class ResultBuffer {
    static final long EMPTY = -1;

    /** Stands for a block's heap objects, so that blocks without columns are bounded too. */
    private static final long BLOCK_OVERHEAD_BYTES = 256;

    private final long capacity;
    private final Runnable onDrained;
    private final Signal room;
    private final Signal readable;
    private volatile Runnable onChange = () -> {};

    // Guarded by this.
    private final Queue<Block> blocks = new ArrayDeque<>(4);
    private long bytes;
    private boolean squeezed;
    private long blocksRead;
    private boolean produced;
    private boolean discarding;
    private boolean lostRows;

    /** {@code onDrained} runs when all blocks are produced, and none is left to read. */
    public ResultBuffer(TaskContext task, long capacity, Runnable onDrained) {
        this.capacity = capacity;
        this.onDrained = onDrained;
        this.room = task.newSignal(this);
        this.readable = task.newSignal(this);
    }

    /** Takes over the block; returns what to wait for before adding another, if anything. */
    public @Nullable Blocked add(Block block) {
        Blocked full;
        synchronized (this) {
            if (discarding) {
                block.close();
                return null;
            }
            blocks.add(block);
            bytes += weight(block);
            full = awaitRoom();
        }
        onChange.run();
        readable.fire();
        return full;
    }

    public synchronized @Nullable Blocked awaitRoom() {
        return bytes < capacity && !squeezed ? null : Blocked.of(BlockingReason.CONSUMER, room.next());
    }

    /** Memory is short: producers wait until the reader has taken what is here. Returns what to wait for, if anything. */
    synchronized @Nullable Blocked squeeze() {
        squeezed = !blocks.isEmpty();
        return awaitRoom();
    }

    public void noMoreBlocks() {
        boolean drained;
        synchronized (this) {
            produced = true;
            drained = blocks.isEmpty();
        }
        if (drained) {
            onDrained.run();
        }
    }

    /** Hands over the next block, or returns null if there is none now. */
    public @Nullable Block poll() {
        Block block;
        boolean drained;
        boolean halfEmpty;
        synchronized (this) {
            block = blocks.poll();
            if (block == null) {
                return null;
            }
            bytes -= weight(block);
            blocksRead++;
            drained = produced && blocks.isEmpty();
            squeezed &= !blocks.isEmpty();
            halfEmpty = bytes <= capacity / 2 && !squeezed;
        }
        onChange.run();
        if (drained) {
            onDrained.run();
        } else if (halfEmpty) {
            // Not sooner, or a producer that is ahead would be woken for every block.
            room.fire();
        }
        return block;
    }

    /** Completes when there is a block to read, or the task has ended. */
    public synchronized CompletableFuture<Void> whenReadable() {
        return blocks.isEmpty() ? readable.next() : CompletableFuture.completedFuture(null);
    }

    /** Closes the unread blocks, and any that come later. */
    public void discard() {
        synchronized (this) {
            discarding = true;
            lostRows |= !blocks.isEmpty();
            blocks.forEach(Block::close);
            blocks.clear();
            bytes = 0;
            squeezed = false;
        }
        onChange.run();
    }

    /** Runs {@code listener}, outside the monitor, whenever blocks have come or gone. */
    void onChange(Runnable listener) {
        onChange = listener;
    }

    /** How many blocks came before the one that is next to be read, or {@link #EMPTY}. */
    synchronized long firstBlockNumber() {
        return blocks.isEmpty() ? EMPTY : blocksRead;
    }

    /** The reader wants no more, which counts as reading the rest if all of it is here. */
    void abandon() {
        boolean complete;
        synchronized (this) {
            complete = produced;
        }
        if (complete) {
            onDrained.run();
        }
    }

    synchronized boolean lostRows() {
        return lostRows;
    }

    private static long weight(Block block) {
        return Footprint.queued(block) + BLOCK_OVERHEAD_BYTES;
    }
}
