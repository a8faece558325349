package dev.sluice.internal.vector;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;

/**
 * Flat pages of rows that can be read by id, from any thread. A row's id is its page's number times {@link #PAGE_ROWS}
 * plus its position there, so the ids of one {@link RowStore} are consecutive, and those of several have gaps.
 */
public final class StoredRows implements AutoCloseable {
    public static final int PAGE_SHIFT = 12;
    public static final int PAGE_ROWS = 1 << PAGE_SHIFT;
    public static final int PAGE_MASK = PAGE_ROWS - 1;

    public static final int MAX_ROWS = Integer.MAX_VALUE - PAGE_MASK;

    private final RowType type;
    private final List<Block> pages;
    private final StoredColumn[] columns;
    private final int rowCount;
    private final long bytes;

    StoredRows(RowType type, List<Block> pages) {
        this.type = type;
        this.pages = new ArrayList<>(pages);
        this.columns = new StoredColumn[type.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = new StoredColumn(type.type(i), pages, i);
        }
        this.rowCount = pages.stream().mapToInt(Block::rowCount).sum();
        this.bytes = pages.stream().mapToLong(Block::bytes).sum();
    }

    /** Takes over the pages of {@code parts}, in order; closing a part afterwards does nothing. */
    public static StoredRows concat(RowType type, List<StoredRows> parts) {
        List<Block> all = parts.stream().flatMap(part -> part.pages.stream()).toList();
        if (all.size() > MAX_ROWS >>> PAGE_SHIFT) {
            throw new SluiceException(LIMIT_EXCEEDED, "an operator holds at most " + MAX_ROWS + " rows");
        }
        parts.forEach(part -> part.pages.clear());
        return new StoredRows(type, all);
    }

    /**
     * Hands its pages over, in order, in parts of at most {@code maxRows} rows or else one page. Closing this afterwards
     * does nothing.
     */
    public List<StoredRows> split(long maxRows) {
        int pagesPerPart = (int) Math.max(1, Math.min(pages.size(), maxRows >>> PAGE_SHIFT));
        List<StoredRows> parts = new ArrayList<>();
        for (int from = 0; from < pages.size(); from += pagesPerPart) {
            parts.add(new StoredRows(type, pages.subList(from, Math.min(pages.size(), from + pagesPerPart))));
        }
        pages.clear();
        return parts;
    }

    public RowType type() {
        return type;
    }

    public int rowCount() {
        return rowCount;
    }

    /** One more than the largest id. */
    public int idLimit() {
        int last = pages.size() - 1;
        return last < 0 ? 0 : (last << PAGE_SHIFT) + pages.get(last).rowCount();
    }

    public long bytes() {
        return bytes;
    }

    public int pageCount() {
        return pages.size();
    }

    /** Borrowed; its columns are flat. */
    public Block page(int number) {
        return pages.get(number);
    }

    public StoredColumn column(int index) {
        return columns[index];
    }

    /** How many rows of average size make a batch within both caps; at least one. */
    public int rowsPerBatch(int maxRows, long maxBytes) {
        long rowBytes = Math.max(1, bytes / Math.max(1, rowCount));
        return (int) Math.max(1, Math.min(maxRows, maxBytes / rowBytes));
    }

    /** Copies the rows with the first {@code count} of {@code ids}, as far as the {@code leading} columns go. */
    public Block gather(Pool pool, RowType leading, int[] ids, int count) {
        return Block.make(leading, count, index -> columns[index].gather(pool, ids, count));
    }

    @Override
    public void close() {
        pages.forEach(Block::close);
        pages.clear();
    }
}
