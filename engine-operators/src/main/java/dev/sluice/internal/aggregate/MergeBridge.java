package dev.sluice.internal.aggregate;

import dev.sluice.internal.operator.PeerBarrier;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the drivers of an aggregation pool their groups. They meet to learn how many partitions those
 * call for. Once all have handed theirs in, those who merge take partitions until none is left, and spill those that wait.
 * Thread-safe.
 */
final class MergeBridge implements AutoCloseable {
    final PeerBarrier sized;
    final PeerBarrier handedIn;

    private final List<Partition> partitions = new ArrayList<>();
    private final Signal turnEnded;
    private boolean turnTaken;
    private volatile int fanout = 1;
    private volatile long bytesToSpill;

    MergeBridge(TaskContext task, int drivers) {
        this.sized = new PeerBarrier(task, drivers);
        this.handedIn = new PeerBarrier(task, drivers);
        this.turnEnded = task.newSignal(this);
    }

    synchronized void requireFanout(int partitionCount) {
        fanout = Math.max(fanout, partitionCount);
    }

    /** How many partitions each driver makes. It is final once all are {@link #sized}, or once it is the most. */
    int fanout() {
        return fanout;
    }

    /** Takes over the blocks of one driver's partitions. */
    synchronized void handIn(List<Partition> own) {
        for (int i = 0; i < own.size(); i++) {
            if (i == partitions.size()) {
                partitions.add(new Partition(own.get(i).depth()));
            }
            partitions.get(i).takeAll(own.get(i));
        }
        bytesToSpill = Partition.bytesToSpill(partitions);
    }

    /** Hands over a partition, or returns null if none is left. */
    synchronized @Nullable Partition take() {
        while (!partitions.isEmpty()) {
            Partition partition = partitions.remove(partitions.size() - 1);
            if (!partition.isEmpty()) {
                bytesToSpill = Partition.bytesToSpill(partitions);
                return partition;
            }
        }
        return null;
    }

    long bytesToSpill() {
        return bytesToSpill;
    }

    /** Returns false if there is no block to spill. It writes under the lock, so that no partition is taken without one. */
    synchronized boolean spillBlock(OperatorContext context) {
        boolean spilled = Partition.spillBlock(context, partitions);
        bytesToSpill = Partition.bytesToSpill(partitions);
        return spilled;
    }

    /** Drivers take turns at groups that are too large to spill, so that each need only fit by itself. */
    synchronized boolean tryTakeTurn() {
        boolean free = !turnTaken;
        turnTaken = true;
        return free;
    }

    synchronized @Nullable Blocked awaitTurn() {
        return turnTaken ? Blocked.of(BlockingReason.PEERS, turnEnded.next()) : null;
    }

    void endTurn() {
        synchronized (this) {
            turnTaken = false;
        }
        turnEnded.fire();
    }

    @Override
    public synchronized void close() {
        partitions.forEach(Partition::close);
    }
}
