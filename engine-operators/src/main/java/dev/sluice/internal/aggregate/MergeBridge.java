package dev.sluice.internal.aggregate;

import dev.sluice.internal.operator.PeerBarrier;
import dev.sluice.operator.TaskContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the drivers of an aggregation pool their groups. They meet to learn whether any has enough groups to partition
 * them. Once all have handed theirs in, those who merge take partitions until none is left. Thread-safe.
 */
final class MergeBridge implements AutoCloseable {
    final PeerBarrier sized;
    final PeerBarrier handedIn;

    private final List<Partition> partitions = new ArrayList<>();
    private volatile boolean partitioned;

    MergeBridge(TaskContext task, int drivers) {
        this.sized = new PeerBarrier(task, drivers);
        this.handedIn = new PeerBarrier(task, drivers);
    }

    void requirePartitions() {
        partitioned = true;
    }

    boolean isPartitioned() {
        return partitioned;
    }

    /** Takes over the blocks of one driver's partitions. */
    synchronized void handIn(List<Partition> own) {
        for (int i = 0; i < own.size(); i++) {
            if (i == partitions.size()) {
                partitions.add(new Partition(own.get(i).depth()));
            }
            partitions.get(i).takeAll(own.get(i));
        }
    }

    /** Hands over a partition, or returns null if none is left. */
    synchronized @Nullable Partition take() {
        while (!partitions.isEmpty()) {
            Partition partition = partitions.remove(partitions.size() - 1);
            if (!partition.isEmpty()) {
                return partition;
            }
        }
        return null;
    }

    @Override
    public synchronized void close() {
        partitions.forEach(Partition::close);
    }
}
