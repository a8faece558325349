package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.spill.JoinPart;
import dev.sluice.internal.join.spill.Partitions;
import dev.sluice.internal.operator.PeerBarrier;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.TaskContext;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * What the probe drivers of one join share, within one split group: their spilled rows, and the point at which all have
 * seen their input. Thread-safe.
 *
 * <p>A probe that is closed before the end of its input leaves matches unknown. That happens only when no more rows are
 * wanted, so the others then give no build rows.
 */
final class ProbeGroup implements AutoCloseable {
    final Partitions partitions;

    private final PeerBarrier probes;
    private final AtomicInteger nextPartition = new AtomicInteger();
    private volatile boolean abandoned;

    ProbeGroup(TaskContext task, JoinColumns columns, int probeDrivers) {
        this.partitions = Partitions.ofProbe(columns, 0);
        this.probes = new PeerBarrier(task, probeDrivers);
    }

    /** Called once by each probe, which says whether it has been through all its input. */
    void probeEnded(boolean completely) {
        if (!completely) {
            abandoned = true;
        }
        probes.arrive();
    }

    /** The wait for the other probes; null once all have ended. */
    @Nullable
    Blocked await() {
        return probes.await(BlockingReason.PEERS);
    }

    boolean isAbandoned() {
        return abandoned;
    }

    /** Once all have ended, hands over a partition that no other driver gets; null if none is left. */
    @Nullable
    JoinPart takePart(OperatorContext context, Partitions build) {
        int number = nextPartition.getAndIncrement();
        return number < Partitions.COUNT ? JoinPart.of(context, build, partitions, number) : null;
    }

    @Override
    public void close() {
        partitions.close();
    }
}
