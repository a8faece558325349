package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.TaskContext;
import dev.sluice.type.RowType;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One sort of stored rows, which any number of {@link SortWorker}s carry out together. Thread-safe.
 *
 * <p>It is a sample sort of row ids. A range too large for one step is cut into smaller ones by a {@link Partitioning};
 * a small one, a <em>leaf</em>, is sorted and copied out by one worker while its rows are in that core's cache. Leaves
 * are consecutive in the output, so nothing is left to merge, and each value is copied out once.
 */
final class Sorter implements AutoCloseable {
    private static final int MAX_LEAF_ROWS = 1 << 14;
    private static final int BATCHES_PER_LEAF = 16;

    /** Two arrays of ids, which partitionings write in turn, and one of bucket numbers. */
    static final int BYTES_PER_ROW = 2 * Integer.BYTES + Short.BYTES;

    private final RowType outputType;
    private final StoredRows rows;
    private final RowWords words;
    private final SortJobs jobs;
    private final int leafRows;
    private final int batchRows;
    private final RowSizes sizes;
    private @Nullable Buffer memory;
    private volatile long bytes;
    private long address;

    /** Takes over rows that came from {@link SortBuffer}s. Nothing happens until {@link #start}. */
    Sorter(TaskContext task, SortOrder order, StoredRows rows, SortJobs jobs) {
        this.outputType = order.type();
        this.rows = rows;
        this.words = new RowWords(order, rows);
        this.jobs = jobs;
        this.leafRows = leafRows(task);
        this.batchRows = task.batchRows();
        this.sizes = new RowSizes(rows, outputType.size());
        this.bytes = rows.bytes();
    }

    int rowCount() {
        return rows.rowCount();
    }

    /** What to reserve before {@link #start}, which allocates all that the sort needs. */
    static long bytesToStart(TaskContext task, long rowCount) {
        return rowCount > leafRows(task) ? BYTES_PER_ROW * rowCount : 0;
    }

    /** What closing it would free. */
    long bytes() {
        return bytes;
    }

    /** Queues the first job. */
    void start(Pool pool) {
        if (rowCount() > leafRows) {
            memory = pool.allocate((long) BYTES_PER_ROW * rowCount());
            bytes = rows.bytes() + memory.capacity();
        }
        startIn(memory == null ? 0 : memory.address());
    }

    /** Like {@link #start}, in scratch of {@link #bytesToStart} that the caller keeps until it has closed this. */
    void startIn(long scratch) {
        address = scratch;
        schedule(new Range(0, rowCount(), new RowIds.Arrived(rows), RowWords.FIRST_LEVEL));
        jobs.finishOne();
    }

    void schedule(Range range) {
        if (range.size() > leafRows && range.level() != RowWords.EQUAL) {
            jobs.add(range.from(), worker -> new Partitioning(this, range, worker).start());
        } else {
            inPieces(range, (worker, leaf) -> worker.takeLeaf(this, leaf));
        }
    }

    /** Queues one job for each piece of a range, none larger than a leaf. */
    void inPieces(Range range, BiConsumer<SortWorker, Range> work) {
        for (int from = range.from(); from < range.to(); ) {
            Range piece = new Range(from, from + Math.min(leafRows, range.to() - from), range.ids(), range.level());
            jobs.add(from, worker -> work.accept(worker, piece));
            from = piece.to();
        }
    }

    RowWords words() {
        return words;
    }

    int leafRows() {
        return leafRows;
    }

    /** How many rows from {@code ids[from]} on make the next block; at least one. */
    int rowsPerBlock(int[] ids, int from, long maxRows, long maxBytes) {
        return sizes.rowsPerBlock(ids, from, (int) Math.min(batchRows, maxRows), maxBytes);
    }

    /** The array of ids that is free at the positions where {@code current} is in use. */
    RowIds.Written otherThan(RowIds current) {
        boolean inFirst = current instanceof RowIds.Written written && written.address() == address;
        return new RowIds.Written(inFirst ? address + (long) Integer.BYTES * rowCount() : address);
    }

    /** The address of a short for each position. */
    long bucketNumbers() {
        return address + 2L * Integer.BYTES * rowCount();
    }

    Block gather(Pool pool, int[] ids) {
        return rows.gather(pool, outputType, ids, ids.length);
    }

    @Override
    public void close() {
        if (memory != null) {
            memory.close();
            memory = null;
        }
        rows.close();
        bytes = 0;
    }

    /** The most rows that sort without scratch. */
    static int leafRows(TaskContext task) {
        return Math.min(MAX_LEAF_ROWS, BATCHES_PER_LEAF * task.batchRows());
    }
}
