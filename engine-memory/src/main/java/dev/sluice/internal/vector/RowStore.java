package dev.sluice.internal.vector;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects the rows that an operator must keep, such as a join's build side or a sort's input, in flat pages of {@link
 * StoredRows#PAGE_ROWS} rows. Rows are numbered in the order in which they arrive. One thread.
 */
public final class RowStore implements AutoCloseable {
    private final Pool pool;
    private final RowType type;
    private final List<Block> pages = new ArrayList<>();
    private @Nullable BlockBuilder openPage;
    private int rowCount;
    private long fullPageBytes;

    public RowStore(Pool pool, RowType type) {
        this.type = type;
        this.pool = pool;
    }

    public int rowCount() {
        return rowCount;
    }

    /** The bytes of the values kept. */
    public long bytes() {
        return fullPageBytes + openPageBytes();
    }

    /** What to reserve before appending {@code block}: its own bytes, and room for the open page to double. */
    public long bytesToAppend(Block block) {
        return 2 * (block.bytes() + openPageBytes());
    }

    public void append(Block block) {
        if (block.rowCount() > StoredRows.MAX_ROWS - rowCount) {
            throw new SluiceException(LIMIT_EXCEEDED, "an operator holds at most " + StoredRows.MAX_ROWS + " rows");
        }
        openPage = openPage != null ? openPage : new BlockBuilder(pool, type);
        for (int from = 0; from < block.rowCount(); ) {
            int count = Math.min(block.rowCount() - from, StoredRows.PAGE_ROWS - openPage.rowCount());
            if (!pages.isEmpty()) {
                openPage.expect(StoredRows.PAGE_ROWS);
            }
            openPage.append(block, from == 0 ? Rows.all(count) : Rows.range(from, count), count);
            from += count;
            rowCount += count;
            if (openPage.rowCount() == StoredRows.PAGE_ROWS) {
                endPage(openPage);
            }
        }
    }

    /** Hands over the rows, and starts again. */
    public StoredRows finish() {
        if (openPage != null && openPage.rowCount() > 0) {
            endPage(openPage);
        }
        StoredRows rows = new StoredRows(type, pages);
        pages.clear();
        rowCount = 0;
        fullPageBytes = 0;
        return rows;
    }

    @Override
    public void close() {
        if (openPage != null) {
            openPage.close();
        }
        pages.forEach(Block::close);
        pages.clear();
    }

    private long openPageBytes() {
        return openPage == null ? 0 : openPage.bytes();
    }

    private void endPage(BlockBuilder page) {
        fullPageBytes += page.bytes();
        pages.add(page.build());
    }
}
