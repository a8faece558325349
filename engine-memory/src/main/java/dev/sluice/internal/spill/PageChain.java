package dev.sluice.internal.spill;

import static dev.sluice.internal.spill.PagedFile.PAGE_BYTES;

import dev.sluice.error.SluiceException;
import java.util.Arrays;

/**
 * A run of bytes that grows at its end, laid over any pages of a task's file. No read or write crosses a page's end.
 * Thread-safe, but its owner keeps writes and the release from overlapping.
 */
final class PageChain {
    private final SpillSpace space;

    private int[] pages = {};
    private int pageCount;
    private boolean released;

    PageChain(SpillSpace space) {
        this.space = space;
    }

    /** How many bytes there are from a position to the end of its page. */
    static int restOfPage(long position) {
        return PAGE_BYTES - (int) (position % PAGE_BYTES);
    }

    TransferBuffers buffers() {
        return space.buffers();
    }

    void write(long position, byte[] bytes, int length) {
        long offset = offsetOf(position);
        space.file().write(offset, bytes, length);
    }

    void read(long position, byte[] bytes, int length) {
        long offset = offsetOf(position);
        space.file().read(offset, bytes, length);
    }

    /** The error for bytes that are not as written, which is no surprise if the pages were released during the read. */
    synchronized SluiceException damaged() {
        return released ? BlockFile.closedError() : space.file().damaged();
    }

    synchronized void release() {
        space.freePages(pages, pageCount);
        pageCount = 0;
        released = true;
    }

    /** Takes a new page for the first position past the last one. */
    private synchronized long offsetOf(long position) {
        if (released) {
            throw BlockFile.closedError();
        }
        int index = (int) (position / PAGE_BYTES);
        if (index == pageCount) {
            if (pageCount == pages.length) {
                pages = Arrays.copyOf(pages, pageCount + pageCount / 2 + 4);
            }
            pages[pageCount] = space.takePage();
            pageCount++;
        }
        return (long) pages[index] * PAGE_BYTES + position % PAGE_BYTES;
    }
}
