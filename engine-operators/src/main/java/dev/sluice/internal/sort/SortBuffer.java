package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.RowStore;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.stream.IntStream;

/**
 * Copies the rows that one driver is to sort. After their own columns it stores one more for each nested key, in the
 * order of the keys, which holds that key as {@link NestedKeys} spells it. One thread.
 */
final class SortBuffer implements AutoCloseable {
    private final OperatorContext context;
    private final Pool pool;
    private final int[] nestedChannels;
    private final RowType storedType;
    private final RowStore rows;

    SortBuffer(OperatorContext context, SortOrder order) {
        this.context = context;
        this.pool = Pool.of(context.memory());
        this.nestedChannels = IntStream.range(0, order.keys().size())
                .map(order::channel)
                .filter(channel -> NestedKeys.isNested(order.type().type(channel)))
                .toArray();
        this.storedType = withBinaryColumns(order.type(), nestedChannels.length);
        this.rows = new RowStore(pool, storedType);
    }

    int rowCount() {
        return rows.rowCount();
    }

    long bytes() {
        return rows.rowCount() == 0 ? 0 : rows.bytes();
    }

    /** Copies a borrowed block; returns false, having done nothing, if the driver must first wait for memory. */
    boolean tryAppend(Block block) {
        int own = block.type().size();
        try (Block stored = Block.make(
                storedType,
                block.rowCount(),
                channel -> channel < own
                        ? block.column(channel).retain()
                        : NestedKeys.encode(pool, block.column(nestedChannels[channel - own])))) {
            if (!context.reserve(rows.bytesToAppend(stored))) {
                return false;
            }
            rows.append(stored);
            return true;
        }
    }

    /** Hands over the rows, and starts again. */
    StoredRows finish() {
        return rows.finish();
    }

    @Override
    public void close() {
        rows.close();
    }

    private static RowType withBinaryColumns(RowType type, int count) {
        RowType wider = type;
        for (int suffix = 0; wider.size() < type.size() + count; suffix++) {
            String name = "key" + suffix;
            wider = wider.contains(name) ? wider : wider.and(name, Type.BINARY);
        }
        return wider;
    }
}
