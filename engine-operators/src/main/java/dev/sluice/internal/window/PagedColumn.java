package dev.sluice.internal.window;

import static dev.sluice.internal.vector.StoredRows.PAGE_ROWS;
import static dev.sluice.internal.vector.StoredRows.PAGE_SHIFT;

import dev.sluice.internal.spill.BlockFile;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.StoredColumn;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of {@link PagedRows}, read by row number wherever its pages are. Each column spills to a file of its own, so
 * a function reads back only those that it uses. Pages are written in order. One thread.
 */
final class PagedColumn implements AutoCloseable {
    private final Pager pager;
    private final Type type;
    private final List<Page> pages = new ArrayList<>();
    private @Nullable BlockFile file;
    private int writtenPages;
    private long unwrittenBytes;
    private boolean pinned;
    private int lastFound;

    /** A quicker way to gather, for as long as all pages are in memory and all but the last are full. */
    private @Nullable StoredColumn resident;

    PagedColumn(Pager pager, Type type) {
        this.pager = pager;
        this.type = type;
    }

    Type type() {
        return type;
    }

    /** Takes over the values of the next rows, which are no more than {@code PAGE_ROWS}. */
    void add(FlatVector values) {
        Page page = new Page(pages.isEmpty() ? 0 : pages.get(pages.size() - 1).end, values);
        pages.add(page);
        unwrittenBytes += page.bytes();
    }

    /** No more pages will be added. */
    void finish() {
        int last = pages.size() - 1;
        if (writtenPages == 0 && last >= 0 && pages.get(last).first == last * PAGE_ROWS) {
            resident = new StoredColumn(type, pages.stream().map(Page::values).toArray(FlatVector[]::new));
        }
    }

    /** The page that has a row. It stays in memory until the next page of any column is asked for. */
    Page pageOf(int row) {
        Page page = find(row);
        if (!page.isInMemory()) {
            pager.load(page);
        }
        return page;
    }

    /** The row after the last of the page that has this row. */
    int pageEnd(int row) {
        return find(row).end;
    }

    /** Copies the values of the first {@code count} of {@code rows}. */
    FlatVector gather(int[] rows, int count) {
        return resident != null ? resident.gather(pager.pool(), rows, count) : gatherByPage(rows, count);
    }

    /** Like {@link #gather}, with a null for each negative row. */
    FlatVector gatherOrNull(int[] rows, int count) {
        return resident != null ? resident.gatherOrNull(pager.pool(), rows, count) : gatherByPage(rows, count);
    }

    /**
     * Keeps the column in memory from now on, for a function that reads it in no order. It reads back one page, unless it
     * must wait for memory, and returns whether all are there.
     */
    boolean pin() {
        pinned = true;
        if (writtenPages > 0
                && pager.context().reserve(pages.get(writtenPages - 1).bytes())) {
            pager.emptyCache();
            pages.get(--writtenPages).read(pager.pool());
        }
        return writtenPages == 0;
    }

    long bytesToSpill() {
        return pinned ? 0 : unwrittenBytes;
    }

    /** Writes the first page that is not yet written, and returns its bytes. */
    long spillPage() {
        RowType stored = RowType.of("values", type);
        file = file != null ? file : BlockFile.of(pager.context().newSpillFile(stored));
        resident = null;
        Page page = pages.get(writtenPages);
        page.write(file, stored, pager.pool());
        writtenPages++;
        unwrittenBytes -= page.bytes();
        return page.bytes();
    }

    @Override
    public void close() {
        pages.forEach(Page::close);
        if (file != null) {
            file.close();
        }
    }

    private Page find(int row) {
        int low = row >>> PAGE_SHIFT;
        Page ifAllAreFull = pages.get(low);
        if (row < ifAllAreFull.end) {
            return ifAllAreFull;
        }
        Page recent = pages.get(lastFound);
        if (row >= recent.first && row < recent.end) {
            return recent;
        }
        for (int high = pages.size() - 1; low < high; ) {
            int middle = (low + high) >>> 1;
            if (row < pages.get(middle).end) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        lastFound = low;
        return pages.get(low);
    }

    private FlatVector gatherByPage(int[] rows, int count) {
        int[] positions = new int[count];
        try (VectorBuilder builder = VectorBuilder.of(pager.pool(), type)) {
            builder.expect(count);
            for (int i = 0; i < count; ) {
                if (rows[i] < 0) {
                    builder.appendNull();
                    i++;
                    continue;
                }
                Page page = pageOf(rows[i]);
                int inPage = 0;
                for (; i < count && rows[i] >= page.first && rows[i] < page.end; i++) {
                    positions[inPage++] = rows[i] - page.first;
                }
                builder.append(page.values(), positions, inPage);
            }
            return builder.build();
        }
    }
}
