package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts stored rows and writes them as runs, in bounded steps that never wait for memory. One thread.
 *
 * <p>A sort needs scratch for each row, and there is none to be had once memory is short. So the writer takes some while
 * the rows are still arriving, and cuts them into chunks that what it got can sort. Each chunk becomes a run.
 */
final class RunWriter implements AutoCloseable {
    /** Scratch up to this part of the memory limit is not worth holding beforehand. */
    private static final int UNRESERVED_SCRATCH_DIVISOR = 128;

    private final OperatorContext context;
    private final Pool pool;
    private final SortOrder order;
    private final long unreservedRows;
    private final SortWorker worker = new SortWorker();
    private final ArrayDeque<StoredRows> chunks = new ArrayDeque<>(0);
    private @Nullable Buffer scratch;
    private long chunkBytes;
    private @Nullable LocalSort sort;
    private @Nullable Run run;

    RunWriter(OperatorContext context, SortOrder order) {
        this.context = context;
        this.pool = Pool.of(context.memory());
        this.order = order;
        this.unreservedRows = Math.max(
                Sorter.leafRows(context.task()),
                context.task().memoryLimit() / UNRESERVED_SCRATCH_DIVISOR / Sorter.BYTES_PER_ROW);
    }

    /**
     * Holds scratch for somewhat more than so many rows if memory is at hand, and for half of them in any case: memory is
     * short just when a spill is near. Returns false if the driver must first wait for it.
     */
    boolean prepareFor(int rows) {
        if (rows <= 2 * unreservedRows || rows + rows / 8L <= scratchRows() || isWriting()) {
            return true;
        }
        long bytes = Sorter.BYTES_PER_ROW * (rows + rows / 3L);
        boolean isNeeded = rows / 2 > scratchRows();
        if (isNeeded ? !context.reserve(bytes) : !context.tryReserve(bytes)) {
            return !isNeeded;
        }
        dropScratch();
        scratch = pool.allocate(bytes);
        return true;
    }

    /** Gives up what {@link #prepareFor} took. It must not be writing. */
    void dropScratch() {
        if (scratch != null) {
            scratch.close();
            scratch = null;
        }
    }

    /** Takes over rows that came from a {@link SortBuffer}. It must not be writing. */
    void begin(StoredRows rows) {
        if (scratchRows() < unreservedRows) {
            dropScratch();
        }
        long chunkRows = Math.max(scratchRows(), unreservedRows);
        chunks.addAll(rows.rowCount() > 0 && rows.rowCount() <= chunkRows ? List.of(rows) : rows.split(chunkRows));
        chunkBytes = rows.bytes();
    }

    /** Takes over a sort that has started, to write the rows that it has yet to give. It must not be writing. */
    void takeOver(LocalSort started) {
        sort = started;
    }

    boolean isWriting() {
        return sort != null || !chunks.isEmpty();
    }

    /** What it holds, all of which is free once it has written everything and dropped its scratch. */
    long bytes() {
        return chunkBytes + (sort == null ? 0 : sort.sorter().bytes()) + (scratch == null ? 0 : scratch.capacity());
    }

    /** Takes a step, and adds any run that it completes to {@code runs}. It must be writing. */
    void step(Runs runs) {
        if (sort == null) {
            startNextChunk();
            return;
        }
        run = run != null ? run : new Run(context, order);
        try (Block sorted = sort.step(pool, Run.blockBytes(context.task()))) {
            if (sorted != null) {
                run.append(sorted, pool);
            }
        }
        if (sort.isFinished()) {
            runs.add(run);
            run = null;
            sort.close();
            sort = null;
            context.count("runsWritten", 1);
        }
    }

    @Override
    public void close() {
        if (sort != null) {
            sort.close();
        }
        if (run != null) {
            run.close();
        }
        chunks.forEach(StoredRows::close);
        dropScratch();
    }

    private void startNextChunk() {
        StoredRows chunk = chunks.remove();
        chunkBytes -= chunk.bytes();
        sort = new LocalSort(context.task(), order, chunk, worker, Long.MAX_VALUE);
        if (scratch != null && scratch.capacity() >= Sorter.bytesToStart(context.task(), chunk.rowCount())) {
            sort.sorter().startIn(scratch.address());
        } else {
            sort.sorter().start(pool);
        }
    }

    private long scratchRows() {
        return scratch == null ? 0 : scratch.capacity() / Sorter.BYTES_PER_ROW;
    }
}
