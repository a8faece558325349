package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sorts one driver's rows in bounded steps, as often as it is asked to. Rows that are appended during a sort wait for
 * the next. It can spill between any two calls, both the rows that wait and the sort under way. One thread.
 */
public final class DriverSort implements AutoCloseable {
    private final OperatorContext context;
    private final Pool pool;
    private final SortOrder order;
    private final SortWorker worker = new SortWorker();
    private final RunWriter writer;

    // The rows that wait for the next sort.
    private final SortBuffer buffer;
    private Runs waitingRuns = new Runs();
    private long waitingRows;

    // The sort under way. Its rows are unstarted, then in memory; or else with the writer and in runs, then in the
    // merge.
    private @Nullable StoredRows unstarted;
    private @Nullable LocalSort inMemory;
    private Runs runs = new Runs();
    private @Nullable RunMerge merge;
    private long rowsLeft;

    /** Whether what the writer holds came from the buffer in a spill, and so is not of the sort under way. */
    private boolean writesWaitingRows;

    public DriverSort(OperatorContext context, SortOrder order) {
        this.context = context;
        this.pool = Pool.of(context.memory());
        this.order = order;
        this.buffer = new SortBuffer(context, order);
        this.writer = new RunWriter(context, order);
    }

    /** How many rows wait for the next sort, in memory or on disk; at most {@link Integer#MAX_VALUE} is reported. */
    public int rowCount() {
        return (int) Math.min(Integer.MAX_VALUE, waitingRows);
    }

    /** Copies a borrowed block; returns false, having done nothing, if the driver must first wait for memory. */
    public boolean tryAppend(Block block) {
        if (!writer.prepareFor(buffer.rowCount()) || !buffer.tryAppend(block)) {
            return false;
        }
        waitingRows += block.rowCount();
        return true;
    }

    /** Begins a sort of the waiting rows, which goes only as far as the first {@code wanted}. None may be under way. */
    public void begin(long wanted) {
        unstarted = buffer.finish();
        rowsLeft = Math.min(wanted, waitingRows);
        waitingRows = 0;
        if (waitingRuns.count() > 0) {
            runs = waitingRuns;
            waitingRuns = new Runs();
        }
        endIfDone();
    }

    /** Whether a sort has begun and has more rows to give. */
    public boolean isSorting() {
        return rowsLeft > 0;
    }

    /** Takes a step of the sort, unless it must wait for memory, and hands over the next rows, flat, if they are ready. */
    public @Nullable Block step() {
        Block next = nextRows();
        if (next != null) {
            rowsLeft -= next.rowCount();
            endIfDone();
        }
        return next;
    }

    /** About what {@link #spillStep} would free, were it called until it returns false. */
    public long bytesToSpill() {
        return buffer.bytes()
                + writer.bytes()
                + (unstarted == null ? 0 : unstarted.bytes())
                + (inMemory == null ? 0 : inMemory.sorter().bytes())
                + (merge == null ? 0 : merge.bytes());
    }

    /**
     * Does a bounded step of moving all rows to disk, and returns whether there is more to do. Once it has returned true,
     * nothing but this, {@link #bytesToSpill} and {@link #close} may be called until it returns false.
     */
    public boolean spillStep() {
        if (writer.isWriting()) {
            writer.step(writesWaitingRows ? waitingRuns : runs);
        } else if (unstarted != null || inMemory != null) {
            moveToWriter();
        } else if (merge != null && merge.bytes() > 0) {
            merge.dropBlocks();
        } else if (buffer.rowCount() > 0) {
            writesWaitingRows = true;
            writer.begin(buffer.finish());
        } else {
            writesWaitingRows = false;
            writer.dropScratch();
            return false;
        }
        return true;
    }

    @Override
    public void close() {
        rowsLeft = 0;
        endIfDone();
        writer.close();
        buffer.close();
        waitingRuns.close();
    }

    private @Nullable Block nextRows() {
        if (inMemory != null) {
            context.reportProgress();
            return inMemory.step(pool, context.task().batchBytes());
        }
        if (unstarted != null && runs.count() == 0) {
            start(unstarted);
        } else if (unstarted != null) {
            moveToWriter();
            context.reportProgress();
        } else if (writer.isWriting()) {
            writer.step(runs);
            context.reportProgress();
        } else {
            return mergeStep();
        }
        return null;
    }

    private void start(StoredRows rows) {
        if (context.reserve(Sorter.bytesToStart(context.task(), rows.rowCount()))) {
            writer.dropScratch();
            inMemory = new LocalSort(context.task(), order, rows, worker, rowsLeft);
            unstarted = null;
            inMemory.sorter().start(pool);
            context.reportProgress();
        }
    }

    private void moveToWriter() {
        if (inMemory != null) {
            writer.takeOver(inMemory);
        } else {
            writer.begin(Objects.requireNonNull(unstarted));
        }
        inMemory = null;
        unstarted = null;
    }

    private @Nullable Block mergeStep() {
        if (merge == null) {
            writer.dropScratch();
            merge = new RunMerge(context, order, runs);
        }
        try (Block merged = merge.step(rowsLeft)) {
            return merged == null ? null : merged.compact(pool);
        }
    }

    private void endIfDone() {
        if (rowsLeft > 0) {
            return;
        }
        if (unstarted != null) {
            unstarted.close();
            unstarted = null;
        }
        if (inMemory != null) {
            inMemory.close();
            inMemory = null;
        }
        if (merge != null) {
            merge.close();
            merge = null;
        }
        runs.close();
    }
}
