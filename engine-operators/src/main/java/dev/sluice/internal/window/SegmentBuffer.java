package dev.sluice.internal.window;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.streaming.Runs;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Cuts sorted rows into {@link Segment}s, and holds one at a time. A segment ends with a partition once it has a few
 * batches of rows, so it is never much larger than its largest partition. One thread.
 */
final class SegmentBuffer implements AutoCloseable {
    private static final int BATCHES_PER_SEGMENT = 4;

    private final OperatorContext context;
    private final Pager pager;
    private final RowType type;
    private final Boundaries partitionBoundaries;
    private final @Nullable Boundaries peerBoundaries;
    private Segment segment;
    private boolean isComplete;

    /** The first row that is not yet stored of a block whose boundaries are known; -1 between blocks. */
    private int nextRow = -1;

    SegmentBuffer(Pager pager, RowType type, Window window, boolean findsPeers) {
        Pool pool = pager.pool();
        this.context = pager.context();
        this.pager = pager;
        this.type = type;
        this.segment = Segment.empty(pager, type);
        this.partitionBoundaries = new Boundaries(pool, type, window.partitionKeys());
        this.peerBoundaries = findsPeers ? new Boundaries(pool, type, window.columns()) : null;
    }

    /** The segment that is complete, if one is. No rows may be offered until it is dropped. */
    @Nullable
    Segment segment() {
        return isComplete ? segment : null;
    }

    boolean isEmpty() {
        return segment.rowCount() == 0;
    }

    /** Stores rows of a borrowed block. False if it must be offered again, after a segment or a wait for memory. */
    boolean offer(Block block) {
        int size = block.rowCount();
        long peerBytes = peerBoundaries == null ? 0 : segment.peers().bytesToAdd(size);
        if (!context.reserve(segment.rows().bytesToAppend(block.bytes())
                + segment.partitions().bytesToAdd(size)
                + peerBytes)) {
            return false;
        }
        context.reportProgress();
        if (nextRow >= 0) {
            store(block, nextRow, size);
            nextRow = -1;
            return true;
        }
        partitionBoundaries.advance(block);
        if (peerBoundaries != null) {
            peerBoundaries.advance(block);
        }
        Runs runs = partitionBoundaries.runs();
        if (runs.startCount() == 0
                || segment.rowCount() < BATCHES_PER_SEGMENT * context.task().batchRows()) {
            store(block, 0, size);
            return true;
        }
        nextRow = runs.starts()[runs.startCount() - 1];
        store(block, 0, nextRow);
        endSegment();
        return false;
    }

    /** Makes a segment of the rows that are stored, whose last partition must be whole. */
    void endSegment() {
        segment.finish();
        isComplete = true;
    }

    void dropSegment() {
        segment.close();
        segment = Segment.empty(pager, type);
        isComplete = false;
    }

    @Override
    public void close() {
        segment.close();
        partitionBoundaries.close();
        if (peerBoundaries != null) {
            peerBoundaries.close();
        }
    }

    private void store(Block block, int from, int to) {
        int first = segment.rowCount();
        segment.rows().append(block, from, to);
        segment.partitions().add(partitionBoundaries.runs(), from, to, first);
        if (peerBoundaries != null) {
            segment.peers().add(peerBoundaries.runs(), from, to, first);
        }
    }
}
