package dev.sluice.internal.spill;

import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static dev.sluice.error.ErrorCode.SPILL_LIMIT;
import static dev.sluice.internal.spill.PagedFile.PAGE_BYTES;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.text.Sizes;
import dev.sluice.type.RowType;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One task's share of the disk: a real file, made at the first write, whose pages its spill files take and give back. The
 * file grows only when no page is free, and its length is what counts against the limits. Thread-safe.
 */
public final class SpillSpace implements AutoCloseable {
    private final SpillStore store;
    private final long limit;

    private @Nullable PagedFile file;
    private @Nullable BitSet freePages;
    private int pageCount;
    private boolean closed;

    SpillSpace(SpillStore store, long limit) {
        this.store = store;
        this.limit = limit;
    }

    /** Whether spilling is on, for both the task and its engine. */
    public boolean isEnabled() {
        return limit > 0 && store.isEnabled();
    }

    /** A file whose public methods allocate from {@code pool}, and which tells {@code onWritten} each block's bytes. */
    public BlockFile newFile(RowType type, Pool pool, LongConsumer onWritten) {
        return new BlockFile(new PageChain(this), Objects.requireNonNull(type, "type"), pool, onWritten);
    }

    /** Deletes the real file, which ends every spill file in it. Does not throw. */
    @Override
    public synchronized void close() {
        closed = true;
        if (file != null) {
            store.delete(file, (long) pageCount * PAGE_BYTES);
            file = null;
            freePages = null;
        }
    }

    TransferBuffers buffers() {
        return store.buffers();
    }

    /** For those who have taken a page. */
    synchronized PagedFile file() {
        if (file == null) {
            throw BlockFile.closedError();
        }
        return file;
    }

    synchronized int takePage() {
        if (closed) {
            throw BlockFile.closedError();
        }
        if (freePages != null && !freePages.isEmpty()) {
            int page = freePages.nextSetBit(0);
            freePages.clear(page);
            return page;
        }
        checkRoomForPage();
        if (file == null) {
            file = store.newFile(PAGE_BYTES);
        } else {
            store.charge(PAGE_BYTES);
        }
        return pageCount++;
    }

    synchronized void freePages(int[] pages, int count) {
        for (int i = 0; i < count && !closed; i++) {
            if (freePages == null) {
                freePages = new BitSet();
            }
            freePages.set(pages[i]);
        }
    }

    private void checkRoomForPage() {
        if (!isEnabled()) {
            throw new SluiceException(
                    INVALID_STATE, "spilling is off. Write to a spill file only after the engine has called spill().");
        }
        if ((pageCount + 1L) * PAGE_BYTES > limit) {
            throw new SluiceException(
                    SPILL_LIMIT,
                    "the task needs more disk than its spill limit of " + Sizes.format(limit)
                            + ". Raise the task's spillLimit, or its memory limit.");
        }
    }
}
