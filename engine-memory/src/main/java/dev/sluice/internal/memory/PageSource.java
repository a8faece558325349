package dev.sluice.internal.memory;

import java.util.ArrayDeque;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.jspecify.annotations.Nullable;

/**
 * Where a pool tree gets its memory: an Arrow allocator, behind a cache of freed pages. A page fresh from the system
 * faults on first touch, which costs more than filling it, so queries hand their pages on to each other. Thread-safe.
 */
final class PageSource {
    private static final long SMALLEST_PAGE = 64;

    private final BufferAllocator allocator;
    private final TreeMap<Long, ArrayDeque<ArrowBuf>> cachedBySize = new TreeMap<>();
    private long cacheLimit;
    private long cachedBytes;
    private @Nullable Executor trimmer;
    private boolean trimming;

    PageSource(BufferAllocator allocator, long cacheLimit) {
        this.allocator = allocator;
        this.cacheLimit = cacheLimit;
    }

    /** The size of the page that serves a request. Four sizes to each doubling waste under a fifth, yet recur. */
    long pageSize(long bytes) {
        long step = Math.max(SMALLEST_PAGE, Long.highestOneBit(bytes) / 4);
        return allocator.getRoundingPolicy().getRoundedSize((Math.max(bytes, 1) + step - 1) & -step);
    }

    /** A page of the given size, leaving at most {@code room} bytes in the cache. */
    ArrowBuf take(long size, long room) {
        ArrowBuf page = takeCached(size, room);
        if (page != null) {
            return page;
        }
        try {
            return allocator.buffer(size);
        } catch (OutOfMemoryException hostLimit) {
            shrinkTo(0);
            return allocator.buffer(size);
        }
    }

    private synchronized @Nullable ArrowBuf takeCached(long size, long room) {
        ArrayDeque<ArrowBuf> pages = cachedBySize.get(size);
        ArrowBuf page = pages == null ? null : pages.pollLast();
        if (page != null) {
            cachedBytes -= size;
        }
        shrinkTo(cacheRoom(room));
        return page;
    }

    /**
     * Near the limit the cache gives way early, and keeps only enough for a stream of batches. Malloc holds more than it has
     * handed out, in holes and in each thread's arena, so a cache that filled the limit would take the process well past it.
     */
    private long cacheRoom(long room) {
        return Math.max(room - cacheLimit, Math.min(room, cacheLimit / 8));
    }

    synchronized void trimOn(Executor executor) {
        trimmer = executor;
    }

    void giveBack(ArrowBuf page) {
        Executor executor;
        synchronized (this) {
            executor = trimmer;
            if (executor == null && cachedBytes + page.capacity() > cacheLimit) {
                page.close();
                return;
            }
            cachedBySize
                    .computeIfAbsent(page.capacity(), size -> new ArrayDeque<>())
                    .addLast(page);
            cachedBytes += page.capacity();
            if (executor == null || trimming || cachedBytes <= cacheLimit) {
                return;
            }
            trimming = true;
        }
        try {
            executor.execute(this::trim);
        } catch (RejectedExecutionException e) {
            trim();
        }
    }

    /** Frees cached pages, the largest first. */
    synchronized void shrinkTo(long bytes) {
        for (ArrowBuf page = takeExcess(bytes); page != null; page = takeExcess(bytes)) {
            page.close();
        }
    }

    synchronized void stopCaching() {
        trimmer = null;
        cacheLimit = 0;
        shrinkTo(0);
    }

    /** Frees outside the monitor, or those who give pages back would wait for the system after all. */
    private void trim() {
        for (ArrowBuf page = nextToTrim(); page != null; page = nextToTrim()) {
            page.close();
        }
    }

    private synchronized @Nullable ArrowBuf nextToTrim() {
        ArrowBuf page = takeExcess(cacheLimit);
        trimming = page != null;
        return page;
    }

    private @Nullable ArrowBuf takeExcess(long bytes) {
        while (cachedBytes > bytes) {
            ArrowBuf page = cachedBySize.lastEntry().getValue().pollFirst();
            if (page != null) {
                cachedBytes -= page.capacity();
                return page;
            }
            cachedBySize.pollLastEntry();
        }
        return null;
    }
}
