package dev.sluice.internal.table;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.memory.RefCounted;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import java.util.Arrays;
import java.util.List;

/**
 * Rows that were loaded together, in pages, with the range of each column in each page. Immutable. The table and each
 * snapshot hold a reference, so closing a table never frees what a query reads.
 */
public final class Segment extends RefCounted {
    /** The most rows in a page: the default size of a batch, so that a scan hands pages on as they are. */
    public static final int PAGE_ROWS = 4096;

    private final Pool pool;
    private final List<Block> pages;
    private final PageRange[][] ranges;
    private final long[] firstRows;

    /** Takes over the pages, none of which is empty. Nothing else is charged to the pool. */
    public Segment(Pool pool, List<Block> pages) {
        this.pool = pool;
        this.pages = List.copyOf(pages);
        this.ranges = new PageRange[pages.size()][];
        this.firstRows = new long[pages.size() + 1];
        Decoded scratch = new Decoded();
        for (int number = 0; number < pages.size(); number++) {
            Block page = pages.get(number);
            ranges[number] = new PageRange[page.type().size()];
            Arrays.setAll(ranges[number], channel -> PageRange.of(page.column(channel), scratch));
            firstRows[number + 1] = firstRows[number] + page.rowCount();
        }
    }

    public long rowCount() {
        return firstRows[pages.size()];
    }

    public long bytes() {
        return pool.usedBytes();
    }

    public Segment retain() {
        addReference();
        return this;
    }

    /** Whether its rows fill less than a page. */
    boolean isShort() {
        return rowCount() < PAGE_ROWS;
    }

    /** Borrowed. */
    List<Block> pages() {
        return pages;
    }

    /** Borrowed. */
    Block page(int number) {
        return pages.get(number);
    }

    PageRange range(int page, int channel) {
        return ranges[page][channel];
    }

    long firstRow(int page) {
        return firstRows[page];
    }

    int pageOf(long row) {
        int found = Arrays.binarySearch(firstRows, row);
        return found >= 0 ? found : -found - 2;
    }

    @Override
    protected void free() {
        pages.forEach(Block::close);
    }
}
