package dev.sluice.internal.exchange;

import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The blocks on their way through one local exchange: a queue for each consumer, under one budget. Thread-safe.
 *
 * <p>Producers wait while the budget is spent, and a block is never refused, so the queues exceed the budget by at most
 * one batch for each producer. The data ends only when every producer has said so: one that fails says nothing.
 */
final class ExchangeQueues implements AutoCloseable {
    private static final int SQUEEZE = 16;

    private final long budget;
    private final Signal room;
    private final Inbox[] inboxes;

    // Guarded by this, as are the inboxes.
    private long queuedBytes;
    private long allowedBytes;
    private int producersLeft;

    // Written under this.
    private volatile boolean abandoned;

    ExchangeQueues(TaskContext task, long budget, int producers, int consumers) {
        this.budget = budget;
        this.allowedBytes = budget;
        this.room = task.newSignal(this);
        this.producersLeft = producers;
        this.inboxes = new Inbox[consumers];
        for (int i = 0; i < consumers; i++) {
            inboxes[i] = new Inbox(task.newSignal(this));
        }
    }

    int consumers() {
        return inboxes.length;
    }

    /** Whether every consumer has left, so that producing is pointless. */
    boolean isAbandoned() {
        return abandoned;
    }

    synchronized @Nullable Blocked awaitRoom() {
        return queuedBytes <= allowedBytes ? null : Blocked.of(BlockingReason.CONSUMER, room.next());
    }

    /** Memory is short: producers wait until the consumers have taken nearly everything. */
    synchronized void squeeze() {
        if (queuedBytes > budget / SQUEEZE) {
            allowedBytes = budget / SQUEEZE;
        }
    }

    /** Takes over the block, and drops it if its consumer has left. */
    void add(int consumer, Block block) {
        Inbox inbox = inboxes[consumer];
        if (offer(inbox, new Queued(block, ExchangeBudget.weigh(block)))) {
            inbox.changed.fire();
        } else {
            block.close();
        }
    }

    /** Called once by each producer that has added all of its input. */
    void producerFinished() {
        synchronized (this) {
            if (--producersLeft > 0) {
                return;
            }
        }
        for (Inbox inbox : inboxes) {
            inbox.changed.fire();
        }
    }

    synchronized @Nullable Blocked awaitBlock(int consumer) {
        Inbox inbox = inboxes[consumer];
        boolean mustWait = inbox.blocks.isEmpty() && producersLeft > 0;
        return mustWait ? Blocked.of(BlockingReason.PRODUCER, inbox.changed.next()) : null;
    }

    synchronized boolean isDrained(int consumer) {
        return producersLeft == 0 && inboxes[consumer].blocks.isEmpty();
    }

    /** Hands over the next block, if any, and those after it while all together stay within both caps. */
    List<Block> take(int consumer, long maxRows, long maxBytes) {
        ArrayDeque<Queued> blocks = inboxes[consumer].blocks;
        List<Block> taken = new ArrayList<>();
        boolean madeRoom;
        synchronized (this) {
            long rows = 0;
            long bytes = 0;
            for (Queued next = blocks.peek(); next != null; next = blocks.peek()) {
                rows += next.block.rowCount();
                if (!taken.isEmpty() && (rows > maxRows || bytes + next.bytes > maxBytes)) {
                    break;
                }
                bytes += next.bytes;
                taken.add(blocks.remove().block);
            }
            madeRoom = queuedBytes > allowedBytes && queuedBytes - bytes <= allowedBytes;
            allowedBytes = madeRoom ? budget : allowedBytes;
            queuedBytes -= bytes;
        }
        if (madeRoom) {
            room.fire();
        }
        return taken;
    }

    /** Drops what is queued for a consumer, and whatever comes for it later. */
    void consumerLeft(int consumer) {
        synchronized (this) {
            inboxes[consumer].left = true;
            boolean allLeft = true;
            for (Inbox inbox : inboxes) {
                allLeft &= inbox.left;
            }
            abandoned = allLeft;
        }
        take(consumer, Long.MAX_VALUE, Long.MAX_VALUE).forEach(Block::close);
    }

    @Override
    public void close() {
        for (Inbox inbox : inboxes) {
            inbox.blocks.forEach(queued -> queued.block.close());
            inbox.blocks.clear();
        }
    }

    private synchronized boolean offer(Inbox inbox, Queued queued) {
        if (inbox.left) {
            return false;
        }
        inbox.blocks.add(queued);
        queuedBytes += queued.bytes;
        return true;
    }

    private record Queued(Block block, long bytes) {}

    private static final class Inbox {
        final ArrayDeque<Queued> blocks = new ArrayDeque<>();
        final Signal changed;
        boolean left;

        Inbox(Signal changed) {
            this.changed = changed;
        }
    }
}
