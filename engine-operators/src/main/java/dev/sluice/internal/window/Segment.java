package dev.sluice.internal.window;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;

/**
 * Some whole partitions, in order, whose rows are numbered from 0 throughout. Functions work on all of them at once, so
 * a small partition has no cost of its own. A {@link SegmentBuffer} fills and owns it.
 *
 * @param peers empty unless a function {@linkplain WindowCall#readsPeers reads them}
 */
record Segment(Pager pager, PagedRows rows, Starts partitions, Starts peers) {
    static Segment empty(Pager pager, RowType type) {
        return new Segment(pager, new PagedRows(pager, type), new Starts(pager), new Starts(pager));
    }

    OperatorContext context() {
        return pager.context();
    }

    Pool pool() {
        return pager.pool();
    }

    int rowCount() {
        return rows.rowCount();
    }

    PagedColumn column(String name) {
        return rows.column(rows.type().indexOf(name));
    }

    /** Copies the columns that {@code type} names, of the first {@code count} of {@code ids}. */
    Block gather(RowType type, int[] ids, int count) {
        return Block.make(type, count, channel -> column(type.name(channel)).gather(ids, count));
    }

    /** Ends the filling, after which the segment can be read. */
    void finish() {
        rows.finish();
        partitions.finish(rowCount());
        peers.finish(rowCount());
    }

    void close() {
        rows.close();
        partitions.close();
        peers.close();
    }
}
