package dev.sluice.internal.window;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.streaming.Runs;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;

/** The rows of a segment at which runs start, such as its partitions. Row 0 starts one. One thread. */
final class Starts implements AutoCloseable {
    private static final RowType TYPE = RowType.of("row", Type.INTEGER);

    private final Pager pager;
    private final PagedRows rows;
    private final PagedColumn column;
    private int count;

    // The first row that was last located, and its run.
    private int locatedRow;
    private int located;

    Starts(Pager pager) {
        this.pager = pager;
        this.rows = new PagedRows(pager, TYPE);
        this.column = rows.column(0);
    }

    long bytesToAdd(int more) {
        return rows.bytesToAppend(Integer.BYTES * (more + 1L));
    }

    /** Adds those of a block's starts that lie from {@code from} to before {@code to}; {@code from} becomes {@code row}. */
    void add(Runs runs, int from, int to, int row) {
        int[] added = new int[runs.startCount() + 1];
        int size = row == 0 ? 1 : 0;
        int[] starts = runs.starts();
        int least = from + size;
        for (int i = 0; i < runs.startCount() && starts[i] < to; i++) {
            if (starts[i] >= least) {
                added[size++] = starts[i] - from + row;
            }
        }
        if (size > 0) {
            append(added, size);
            count += size;
        }
    }

    /** Ends the last run, if there is one, after which the starts can be read. */
    void finish(int rowCount) {
        if (count > 0) {
            append(new int[] {rowCount}, 1);
            rows.finish();
        }
    }

    int count() {
        return count;
    }

    /** The first row of a run. That of run {@link #count} is the number of rows. */
    int start(int run) {
        Page page = column.pageOf(run);
        return Memory.intAt(((FixedVector) page.values()).address(), run - page.first);
    }

    int length(int run) {
        return start(run + 1) - start(run);
    }

    int runOf(int row) {
        return runOf(row, 0, count - 1);
    }

    /**
     * For each of some consecutive rows, finds the first row of its run and the row after the last. Calls go forward
     * through the segment, so each reads only a page or two.
     */
    void locate(int first, int rowCount, int[] starts, int[] ends) {
        located = runOf(first, located, Math.min(count - 1, located + first - locatedRow));
        locatedRow = first;
        int start = start(located);
        for (int next = located + 1, i = 0; i < rowCount; ) {
            Page page = column.pageOf(next);
            long address = ((FixedVector) page.values()).address();
            for (; next < page.end && i < rowCount; next++) {
                int end = Memory.intAt(address, next - page.first);
                for (int stop = Math.min(rowCount, end - first); i < stop; i++) {
                    starts[i] = start;
                    ends[i] = end;
                }
                start = end;
            }
        }
    }

    @Override
    public void close() {
        rows.close();
    }

    private int runOf(int row, int least, int most) {
        int low = least;
        for (int high = most; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (start(middle) <= row) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    private void append(int[] starts, int size) {
        try (Block block = Block.make(
                TYPE, size, channel -> FixedVector.allocate(pager.pool(), Type.INTEGER, Integer.BYTES, null, size))) {
            long address = ((FixedVector) block.column(0)).address();
            for (int i = 0; i < size; i++) {
                Memory.setIntAt(address, i, starts[i]);
            }
            rows.append(block, 0, size);
        }
    }
}
