package dev.sluice.internal.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The last few small pages that an operator freed, for its next batch. They stay charged to its pool, so a steady stream
 * of batches touches no shared counter. Thread-safe.
 */
final class KeptPages {
    private static final long MAX_PAGE_BYTES = 64 << 10;
    private static final int MAX_PAGES = 8;

    private final Pool pool;

    // Guarded by this.
    private final List<Page> pages = new ArrayList<>();
    private boolean closed;

    KeptPages(Pool pool) {
        this.pool = pool;
    }

    /** Hands over the newest page of exactly this size, if there is one. */
    synchronized @Nullable Page take(long size) {
        for (int i = pages.size() - 1; i >= 0; i--) {
            if (pages.get(i).size == size) {
                return pages.remove(i);
            }
        }
        return null;
    }

    /** Takes over a page, and releases it or the oldest if there is no room. */
    void offer(Page page) {
        Page surplus = page.size > MAX_PAGE_BYTES ? page : add(page);
        if (surplus != null) {
            pool.release(surplus);
        }
    }

    /** It releases under the lock, so that a second caller also returns only once the pool has the bytes back. */
    synchronized void drop() {
        pages.forEach(pool::release);
        pages.clear();
    }

    /** Drops the pages, and keeps none from now on. */
    synchronized void close() {
        closed = true;
        drop();
    }

    private synchronized @Nullable Page add(Page page) {
        if (closed) {
            return page;
        }
        pages.add(page);
        return pages.size() > MAX_PAGES ? pages.remove(0) : null;
    }
}
