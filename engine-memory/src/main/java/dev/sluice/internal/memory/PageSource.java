package dev.sluice.internal.memory;

import java.util.ArrayDeque;
import java.util.TreeMap;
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
        shrinkTo(room);
        return page;
    }

    synchronized void giveBack(ArrowBuf page) {
        if (cachedBytes + page.capacity() > cacheLimit) {
            page.close();
            return;
        }
        cachedBySize
                .computeIfAbsent(page.capacity(), size -> new ArrayDeque<>())
                .addLast(page);
        cachedBytes += page.capacity();
    }

    /** Frees cached pages, the largest first. */
    synchronized void shrinkTo(long bytes) {
        while (cachedBytes > bytes) {
            ArrowBuf page = cachedBySize.lastEntry().getValue().pollFirst();
            if (page == null) {
                cachedBySize.pollLastEntry();
            } else {
                cachedBytes -= page.capacity();
                page.close();
            }
        }
    }

    synchronized void stopCaching() {
        cacheLimit = 0;
        shrinkTo(0);
    }
}
