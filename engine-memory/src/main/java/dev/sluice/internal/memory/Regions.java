package dev.sluice.internal.memory;

import dev.sluice.internal.memory.Gaps.Extent;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Cuts pages out of a few large allocations, each from about the smallest gap that fits. Thread-safe.
 *
 * <p>Taking each page from malloc left a spilling query's process 1.6 times as large as its limit, because malloc keeps the
 * gaps of each thread apart. Here any gap serves any thread and, with its neighbours, any size. Reuse is also faster, since
 * memory that is fresh from the system faults on first touch. What was never touched is not resident, so it is used last.
 */
final class Regions implements PageSource {
    /** Above the size from which glibc always maps an allocation by itself, and so gives it back when it is freed. */
    private static final long REGION_BYTES = 40 << 20;

    private static final long MAX_SPARE_BYTES = 256 << 20;

    private final BufferAllocator allocator;
    private final long limit;
    private final Executor freer;

    // Guarded by this.
    private final Gaps gaps = new Gaps();

    /** The end of the newest region, which has never been used and is not among the gaps. */
    private @Nullable Extent untouched;

    private long regionBytes;
    private boolean closed;

    /** Unmapping a gigabyte takes tens of milliseconds, which the end of a query leaves to {@code freer}. */
    Regions(BufferAllocator allocator, long limit, Executor freer) {
        this.allocator = allocator;
        this.limit = limit;
        this.freer = freer;
    }

    @Override
    public synchronized Page take(long size) {
        Extent gap = gaps.take(size);
        Extent taken = gap != null ? gap : takeUntouched(size);
        return new Page(taken.address, size, page -> giveBack(taken));
    }

    @Override
    public synchronized void close() {
        closed = true;
        makeUntouchedAGap();
        freeSpareRegions();
    }

    private Extent takeUntouched(long size) {
        Extent taken = untouched;
        if (taken == null || taken.size < size) {
            makeUntouchedAGap();
            taken = newRegion(closed ? size : Math.max(size, Math.min(REGION_BYTES, limit & -ALIGNMENT)));
        }
        untouched = taken.cutAfter(size);
        return taken;
    }

    private void makeUntouchedAGap() {
        if (untouched != null) {
            gaps.add(gaps.joinNeighbours(untouched));
            untouched = null;
        }
    }

    private Extent newRegion(long size) {
        if (size > limit - regionBytes) {
            freeSpareRegions();
        }
        ArrowBuf region = allocator.buffer(size + ALIGNMENT);
        regionBytes += size;
        return new Extent(region, (region.memoryAddress() + ALIGNMENT - 1) & -ALIGNMENT, size);
    }

    private void giveBack(Extent freed) {
        ArrowBuf surplus;
        synchronized (this) {
            Extent gap = gaps.joinNeighbours(freed);
            if (!gap.isWholeRegion()
                    || (!closed && gaps.wholeRegionBytes() + gap.size <= Math.min(MAX_SPARE_BYTES, limit))) {
                gaps.add(gap);
                return;
            }
            regionBytes -= gap.size;
            surplus = gap.region;
        }
        try {
            freer.execute(surplus::close);
        } catch (RejectedExecutionException engineClosed) {
            surplus.close();
        }
    }

    private void freeSpareRegions() {
        for (Extent spare : gaps.takeWholeRegions()) {
            regionBytes -= spare.size;
            spare.region.close();
        }
    }
}
