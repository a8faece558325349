package dev.sluice.internal.window;

import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.streaming.Runs;

/** The rows of a segment at which runs start, such as its partitions, in pool memory. Row 0 starts one. One thread. */
final class Starts implements AutoCloseable {
    private final GrowingBuffer rows;
    private int count;

    Starts(Pool pool) {
        this.rows = new GrowingBuffer(pool);
    }

    long bytesToAdd(int more) {
        return rows.bytesToEnsure(Integer.BYTES * (count + more + 2L));
    }

    /** Adds those of a block's starts that lie from {@code from} to before {@code to}; {@code from} becomes {@code row}. */
    void add(Runs runs, int from, int to, int row) {
        long address = rows.ensure(Integer.BYTES * (count + runs.startCount() + 2L));
        if (row == 0) {
            Memory.setIntAt(address, count++, 0);
        }
        int[] starts = runs.starts();
        int least = row == 0 ? from + 1 : from;
        for (int i = 0; i < runs.startCount() && starts[i] < to; i++) {
            if (starts[i] >= least) {
                Memory.setIntAt(address, count++, starts[i] - from + row);
            }
        }
        Memory.setIntAt(address, count, row + to - from);
    }

    int count() {
        return count;
    }

    /** The first row of a run. That of run {@link #count} is the number of rows. */
    int start(int run) {
        return Memory.intAt(rows.address(), run);
    }

    int length(int run) {
        return start(run + 1) - start(run);
    }

    int runOf(int row) {
        int low = 0;
        for (int high = count - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (start(middle) <= row) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** For each of some consecutive rows, finds the first row of its run and the row after the last. */
    void locate(int first, int rowCount, int[] starts, int[] ends) {
        for (int run = runOf(first), i = 0; i < rowCount; run++) {
            int start = start(run);
            int end = start(run + 1);
            for (int stop = Math.min(rowCount, end - first); i < stop; i++) {
                starts[i] = start;
                ends[i] = end;
            }
        }
    }

    @Override
    public void close() {
        rows.close();
        count = 0;
    }
}
