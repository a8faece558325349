package dev.sluice.internal.window;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredColumn;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;

/**
 * Some whole partitions, in order, whose rows are numbered from 0 throughout. Functions work on all of them at once, so
 * a small partition has no cost of its own. It is a view of what a {@link SegmentBuffer} owns.
 *
 * @param peers empty unless a function {@linkplain WindowCall#readsPeers reads them}
 */
record Segment(OperatorContext context, StoredRows rows, Starts partitions, Starts peers) {
    Pool pool() {
        return Pool.of(context.memory());
    }

    int rowCount() {
        return rows.rowCount();
    }

    StoredColumn column(String name) {
        return rows.column(rows.type().indexOf(name));
    }

    /** Copies the columns that {@code type} names, of the first {@code count} of {@code ids}. */
    Block gather(RowType type, int[] ids, int count) {
        return Block.make(type, count, channel -> column(type.name(channel)).gather(pool(), ids, count));
    }
}
