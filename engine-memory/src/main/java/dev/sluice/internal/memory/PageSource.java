package dev.sluice.internal.memory;

import org.apache.arrow.memory.BufferAllocator;

/** Where a pool tree gets its memory. Thread-safe. */
interface PageSource {
    long ALIGNMENT = 64;

    /** The size of the page that serves a request. Four sizes to each doubling waste under a fifth, yet recur. */
    default long pageSize(long bytes) {
        long step = Math.max(ALIGNMENT, Long.highestOneBit(bytes) / 4);
        return (Math.max(bytes, 1) + step - 1) & -step;
    }

    Page take(long size);

    /** Frees what it keeps for later, and keeps nothing from now on. Pages that are out stay valid. */
    default void close() {}

    /** Each page is an allocation of its own, so the allocator's figures and limit are exact. */
    record Direct(BufferAllocator allocator) implements PageSource {
        @Override
        public long pageSize(long bytes) {
            return allocator.getRoundingPolicy().getRoundedSize(PageSource.super.pageSize(bytes));
        }

        @Override
        public Page take(long size) {
            return Page.of(allocator.buffer(size));
        }
    }
}
