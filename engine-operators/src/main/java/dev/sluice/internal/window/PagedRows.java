package dev.sluice.internal.window;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.internal.vector.StoredRows.MAX_ROWS;
import static dev.sluice.internal.vector.StoredRows.PAGE_MASK;
import static dev.sluice.internal.vector.StoredRows.PAGE_ROWS;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BlockBuilder;
import dev.sluice.internal.vector.Rows;
import dev.sluice.type.RowType;
import java.util.List;

/**
 * Rows that are appended, and then read by their number. They may be spilled at any time, which readers do not notice.
 *
 * <p>The pages of all columns end at the same rows: at each multiple of {@code PAGE_ROWS}, and sooner where the rows are
 * wide or a spill came. One thread.
 */
final class PagedRows implements AutoCloseable {
    private static final long BYTES_PER_SPILL_STEP = 512 << 10;

    /** What a write costs besides its bytes. */
    private static final long BYTES_PER_WRITE = 16 << 10;

    private final Pager pager;
    private final RowType type;
    private final List<PagedColumn> columns;
    private final BlockBuilder openPage;
    private int rowCount;
    private long appendedBytes;

    PagedRows(Pager pager, RowType type) {
        this.pager = pager;
        this.type = type;
        this.columns =
                type.types().stream().map(each -> new PagedColumn(pager, each)).toList();
        this.openPage = new BlockBuilder(pager.pool(), type);
        pager.add(this);
    }

    RowType type() {
        return type;
    }

    int rowCount() {
        return rowCount;
    }

    /** What to reserve before appending that many bytes: those, and room for the open page to double. */
    long bytesToAppend(long bytes) {
        return 2 * (bytes + openPage.bytes());
    }

    /** Copies the rows of a borrowed block from {@code from} to before {@code to}. */
    void append(Block block, int from, int to) {
        if (to - from > MAX_ROWS - rowCount) {
            throw new SluiceException(LIMIT_EXCEEDED, "a window's partition has at most " + MAX_ROWS + " rows");
        }
        long rowBytes = Math.max(1, block.bytes() / block.rowCount());
        appendedBytes += rowBytes * (to - from);
        for (int next = from; next < to; ) {
            long fitting = Math.max(1, (pager.pageBytes() - openPage.bytes()) / rowBytes);
            int room = (int) Math.min(fitting, PAGE_ROWS - (rowCount & PAGE_MASK));
            int count = Math.min(to - next, room);
            if (rowCount >= PAGE_ROWS && openPage.rowCount() == 0) {
                openPage.expect(room);
            }
            openPage.append(block, next == 0 ? Rows.all(count) : Rows.range(next, count), count);
            next += count;
            rowCount += count;
            if (count == room) {
                endPage();
            }
        }
    }

    /** Ends the appending, after which the rows can be read. */
    void finish() {
        endPage();
        columns.forEach(PagedColumn::finish);
    }

    PagedColumn column(int channel) {
        return columns.get(channel);
    }

    /** How many rows from this one on lie in its page. */
    int leftInPage(int row) {
        return (columns.isEmpty() ? rowCount : columns.get(0).pageEnd(row)) - row;
    }

    /** How many rows of average size fill a page. */
    int rowsPerPage() {
        long rowBytes = Math.max(1, appendedBytes / Math.max(1, rowCount));
        return (int) Math.max(1, Math.min(PAGE_ROWS, pager.pageBytes() / rowBytes));
    }

    /** Copies the first {@code count} of {@code rows}. */
    Block gather(int[] rows, int count) {
        return Block.make(type, count, channel -> columns.get(channel).gather(rows, count));
    }

    long bytesToSpill() {
        long bytes = openPage.rowCount() == 0 ? 0 : openPage.bytes();
        for (PagedColumn column : columns) {
            bytes += column.bytesToSpill();
        }
        return bytes;
    }

    void spillStep() {
        endPage();
        long written = 0;
        for (PagedColumn column : columns) {
            while (column.bytesToSpill() > 0 && written < BYTES_PER_SPILL_STEP) {
                written += BYTES_PER_WRITE + column.spillPage();
            }
        }
    }

    @Override
    public void close() {
        openPage.close();
        columns.forEach(PagedColumn::close);
        pager.remove(this);
    }

    private void endPage() {
        if (openPage.rowCount() > 0) {
            try (Block page = openPage.build()) {
                for (int channel = 0; channel < columns.size(); channel++) {
                    columns.get(channel).add(page.column(channel).base().retain());
                }
            }
        }
    }
}
