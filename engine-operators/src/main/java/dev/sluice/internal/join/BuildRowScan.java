package dev.sluice.internal.join;

import dev.sluice.internal.operator.PeerBarrier;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.TaskContext;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Shares out the build rows that a join gives once all probing is done, a page at a time, among its probe drivers.
 * Thread-safe.
 *
 * <p>A probe that is closed before the end of its input leaves matches unknown. That happens only when no more rows are
 * wanted, so the others then give none.
 */
final class BuildRowScan implements AutoCloseable {
    static final int NO_PAGE = -1;

    private final PeerBarrier probes;
    private final AtomicInteger nextPage = new AtomicInteger();
    private volatile boolean abandoned;

    BuildRowScan(TaskContext task, int probeDrivers) {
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

    /** Once all have ended, a page that no other driver gets, or {@link #NO_PAGE}. */
    int takePage(int pageCount) {
        int page = nextPage.getAndIncrement();
        return abandoned || page >= pageCount ? NO_PAGE : page;
    }

    @Override
    public void close() {}
}
