package dev.sluice.internal.window;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.streaming.Runs;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.RowStore;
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
    private final RowStore rows;
    private final Starts partitions;
    private final Starts peers;
    private final Boundaries partitionBoundaries;
    private final @Nullable Boundaries peerBoundaries;
    private @Nullable Segment segment;

    /** The first row that is not yet stored of a block whose boundaries are known; -1 between blocks. */
    private int nextRow = -1;

    SegmentBuffer(OperatorContext context, RowType type, Window window, boolean findsPeers) {
        Pool pool = Pool.of(context.memory());
        this.context = context;
        this.rows = new RowStore(pool, type);
        this.partitions = new Starts(pool);
        this.peers = new Starts(pool);
        this.partitionBoundaries = new Boundaries(pool, type, window.partitionKeys());
        this.peerBoundaries = findsPeers ? new Boundaries(pool, type, window.columns()) : null;
    }

    /** The segment that is complete, if one is. No rows may be offered until it is dropped. */
    @Nullable
    Segment segment() {
        return segment;
    }

    boolean isEmpty() {
        return segment == null && rows.rowCount() == 0;
    }

    /** Stores rows of a borrowed block. False if it must be offered again, after a segment or a wait for memory. */
    boolean offer(Block block) {
        int size = block.rowCount();
        long peerBytes = peerBoundaries == null ? 0 : peers.bytesToAdd(size);
        if (!context.reserve(rows.bytesToAppend(block) + partitions.bytesToAdd(size) + peerBytes)) {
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
                || rows.rowCount() < BATCHES_PER_SEGMENT * context.task().batchRows()) {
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
        segment = new Segment(context, rows.finish(), partitions, peers);
    }

    void dropSegment() {
        if (segment != null) {
            segment.rows().close();
            segment = null;
        }
        partitions.close();
        peers.close();
    }

    @Override
    public void close() {
        dropSegment();
        rows.close();
        partitionBoundaries.close();
        if (peerBoundaries != null) {
            peerBoundaries.close();
        }
    }

    private void store(Block block, int from, int to) {
        int first = rows.rowCount();
        try (Block piece = block.slice(from, to - from)) {
            rows.append(piece);
        }
        partitions.add(partitionBoundaries.runs(), from, to, first);
        if (peerBoundaries != null) {
            peers.add(peerBoundaries.runs(), from, to, first);
        }
    }
}
