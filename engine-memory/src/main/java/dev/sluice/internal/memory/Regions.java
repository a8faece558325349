package dev.sluice.internal.memory;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Cuts pages out of a few large allocations, each from the smallest gap that fits. Thread-safe.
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

    // Guarded by this. No two gaps of one region touch.
    private final TreeMap<Long, Gap> gapsByAddress = new TreeMap<>();
    private final TreeSet<Gap> gapsBySize =
            new TreeSet<>(Comparator.comparingLong(Gap::size).thenComparingLong(Gap::address));

    /** The end of the newest region, which has never been used and is not among the gaps. */
    private @Nullable Gap untouched;

    private long regionBytes;
    private long spareBytes;
    private boolean closed;

    private final class Region {
        final ArrowBuf memory;
        final long size;

        Region(long size) {
            this.memory = allocator.buffer(size + ALIGNMENT);
            this.size = size;
        }

        Gap whole() {
            return new Gap(this, (memory.memoryAddress() + ALIGNMENT - 1) & -ALIGNMENT, size);
        }
    }

    /** One without a region is a key to search by. */
    private record Gap(@Nullable Region region, long address, long size) {
        Gap after(long bytes) {
            return new Gap(region, address + bytes, size - bytes);
        }

        boolean isWholeRegion() {
            return region != null && size == region.size;
        }
    }

    /** Unmapping a gigabyte takes tens of milliseconds, which the end of a query leaves to {@code freer}. */
    Regions(BufferAllocator allocator, long limit, Executor freer) {
        this.allocator = allocator;
        this.limit = limit;
        this.freer = freer;
    }

    @Override
    public synchronized Page take(long size) {
        Gap gap = gapsBySize.ceiling(new Gap(null, Long.MIN_VALUE, size));
        if (gap == null) {
            gap = takeUntouched(size);
        } else {
            remove(gap);
        }
        Region region = gap.region;
        if (gap.size > size) {
            add(gap.after(size));
        }
        return new Page(gap.address, size, page -> giveBack(new Gap(region, page.address, page.size)));
    }

    @Override
    public synchronized void close() {
        closed = true;
        makeUntouchedAGap();
        freeSpareRegions();
    }

    private Gap takeUntouched(long size) {
        Gap rest = untouched;
        if (rest == null || rest.size < size) {
            makeUntouchedAGap();
            rest = newRegion(closed ? size : Math.max(size, Math.min(REGION_BYTES, limit & -ALIGNMENT)));
        }
        untouched = rest.size > size ? rest.after(size) : null;
        return new Gap(rest.region, rest.address, size);
    }

    private void makeUntouchedAGap() {
        if (untouched != null) {
            add(joinNeighbours(untouched));
            untouched = null;
        }
    }

    private Gap newRegion(long size) {
        if (size > limit - regionBytes) {
            freeSpareRegions();
        }
        Region region = new Region(size);
        regionBytes += size;
        return region.whole();
    }

    private void giveBack(Gap freed) {
        Region surplus;
        synchronized (this) {
            Gap gap = joinNeighbours(freed);
            if (!gap.isWholeRegion() || (!closed && spareBytes + gap.size <= Math.min(MAX_SPARE_BYTES, limit))) {
                add(gap);
                return;
            }
            regionBytes -= gap.size;
            surplus = gap.region;
        }
        if (surplus != null) {
            try {
                freer.execute(surplus.memory::close);
            } catch (RejectedExecutionException engineClosed) {
                surplus.memory.close();
            }
        }
    }

    private Gap joinNeighbours(Gap freed) {
        long start = freed.address;
        long end = start + freed.size;
        Map.Entry<Long, Gap> below = gapsByAddress.lowerEntry(start);
        if (below != null
                && below.getValue().region == freed.region
                && below.getKey() + below.getValue().size == start) {
            start = below.getKey();
            remove(below.getValue());
        }
        Gap above = gapsByAddress.get(end);
        if (above != null && above.region == freed.region) {
            end += above.size;
            remove(above);
        }
        return new Gap(freed.region, start, end - start);
    }

    private void freeSpareRegions() {
        List<Gap> gaps = spareBytes == 0 ? List.of() : new ArrayList<>(gapsBySize);
        for (Gap gap : gaps) {
            if (gap.region != null && gap.isWholeRegion()) {
                remove(gap);
                regionBytes -= gap.size;
                gap.region.memory.close();
            }
        }
    }

    private void add(Gap gap) {
        gapsByAddress.put(gap.address, gap);
        gapsBySize.add(gap);
        spareBytes += gap.isWholeRegion() ? gap.size : 0;
    }

    private void remove(Gap gap) {
        gapsByAddress.remove(gap.address);
        gapsBySize.remove(gap);
        spareBytes -= gap.isWholeRegion() ? gap.size : 0;
    }
}
