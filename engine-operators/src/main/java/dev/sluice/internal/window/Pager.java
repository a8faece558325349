package dev.sluice.internal.window;

import dev.sluice.internal.memory.Pool;
import dev.sluice.operator.OperatorContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * Knows all the {@link PagedRows} of one operator, spills them, and keeps a small cache of the pages that were read back.
 * Functions move through a segment at a few places each, so the page that came first is the one to leave. One thread.
 */
final class Pager {
    private static final long MIN_PAGE_BYTES = 64 << 10;
    private static final long MAX_PAGE_BYTES = 4 << 20;

    /** Enough for a row and an edge of its frame, each where two pages meet. */
    private static final int MIN_CACHED_PAGES = 4;

    private final OperatorContext context;
    private final long pageBytes;
    private final List<PagedRows> holders = new ArrayList<>();
    private final ArrayDeque<Page> cache = new ArrayDeque<>();
    private long cachedBytes;

    Pager(OperatorContext context) {
        long share = context.task().memoryLimit() / 64 / context.driverCount();
        this.context = context;
        this.pageBytes = Math.max(MIN_PAGE_BYTES, Math.min(MAX_PAGE_BYTES, share));
    }

    OperatorContext context() {
        return context;
    }

    Pool pool() {
        return Pool.of(context.memory());
    }

    /** About the most that the pages of all columns take, for the same rows. */
    long pageBytes() {
        return pageBytes;
    }

    void add(PagedRows rows) {
        holders.add(rows);
    }

    /** The rows have closed their pages. */
    void remove(PagedRows rows) {
        holders.remove(rows);
        cache.removeIf(page -> !page.isInMemory());
        cachedBytes = cache.stream().mapToLong(Page::bytes).sum();
    }

    /** Reads a page back. Any other that was read back may leave for it. */
    void load(Page page) {
        while (cache.size() >= MIN_CACHED_PAGES
                && (cachedBytes + page.bytes() > 2 * pageBytes || !context.tryReserve(page.bytes()))) {
            evict();
        }
        page.read(pool());
        cache.add(page);
        cachedBytes += page.bytes();
    }

    long bytesToSpill() {
        long bytes = cachedBytes;
        for (PagedRows rows : holders) {
            bytes += rows.bytesToSpill();
        }
        return bytes;
    }

    /** Returns whether there is more to spill. */
    boolean spillStep() {
        emptyCache();
        for (PagedRows rows : holders) {
            if (rows.bytesToSpill() > 0) {
                rows.spillStep();
                break;
            }
        }
        return bytesToSpill() > 0;
    }

    void emptyCache() {
        while (!cache.isEmpty()) {
            evict();
        }
    }

    private void evict() {
        Page oldest = cache.remove();
        cachedBytes -= oldest.bytes();
        oldest.close();
    }
}
