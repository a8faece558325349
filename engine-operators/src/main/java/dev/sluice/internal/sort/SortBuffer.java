package dev.sluice.internal.sort;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.RowStore;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies the rows that one driver is to sort. After their own columns it stores one more for each nested key, in the
 * order of the keys, which holds that key as {@link NestedKeys} spells it. One thread.
 */
final class SortBuffer implements AutoCloseable {
    /** Fewer bytes than this are in the cache wherever they lie. */
    private static final long UNCLUSTERED_BYTES = 2 << 20;

    /** A smaller block has too few rows for each cluster. */
    private static final int MIN_CLUSTERED_ROWS = 512;

    private static final int MIN_CLUSTERS = 16;
    private static final int MAX_CLUSTERS = 64;

    /** The open pages of all drivers' clusters stay within this part of the memory limit. */
    private static final int LIMIT_DIVISOR = 16;

    private final OperatorContext context;
    private final SortOrder order;
    private final Pool pool;
    private final int[] nestedChannels;
    private final RowType storedType;
    private final RowStore rows;
    private @Nullable Clusters clusters;
    private int rowCount;

    SortBuffer(OperatorContext context, SortOrder order) {
        this.context = context;
        this.order = order;
        this.pool = Pool.of(context.memory());
        this.nestedChannels = IntStream.range(0, order.keys().size())
                .map(order::channel)
                .filter(channel -> NestedKeys.isNested(order.type().type(channel)))
                .toArray();
        this.storedType = withBinaryColumns(order.type(), nestedChannels.length);
        this.rows = new RowStore(pool, storedType);
    }

    int rowCount() {
        return rowCount;
    }

    long bytes() {
        return (rows.rowCount() == 0 ? 0 : rows.bytes()) + (clusters == null ? 0 : clusters.bytes());
    }

    /** Copies a borrowed block; returns false, having done nothing, if the driver must first wait for memory. */
    boolean tryAppend(Block block) {
        if (block.rowCount() > StoredRows.MAX_ROWS - rowCount) {
            throw new SluiceException(LIMIT_EXCEEDED, "a sort holds at most " + StoredRows.MAX_ROWS + " rows");
        }
        int own = block.type().size();
        try (Block stored = Block.make(
                storedType,
                block.rowCount(),
                channel -> channel < own
                        ? block.column(channel).retain()
                        : NestedKeys.encode(pool, block.column(nestedChannels[channel - own])))) {
            Clusters target = clustersFor(stored);
            if (!context.reserve(target == null ? rows.bytesToAppend(stored) : target.bytesToAppend(stored))) {
                return false;
            }
            if (target == null) {
                rows.append(stored);
            } else {
                target.append(stored);
                context.count("rowsClustered", stored.rowCount());
            }
            rowCount += stored.rowCount();
            return true;
        }
    }

    /** Hands over the rows, and starts again. */
    StoredRows finish() {
        rowCount = 0;
        if (clusters == null) {
            return rows.finish();
        }
        List<StoredRows> parts = new ArrayList<>();
        try {
            parts.add(rows.finish());
            clusters.finishInto(parts);
            clusters = null;
            return StoredRows.concat(storedType, parts);
        } finally {
            parts.forEach(StoredRows::close);
        }
    }

    @Override
    public void close() {
        rows.close();
        if (clusters != null) {
            clusters.close();
        }
    }

    /** Null if the block is to be stored as it is. */
    private @Nullable Clusters clustersFor(Block block) {
        boolean pays = block.rowCount() >= MIN_CLUSTERED_ROWS && bytes() >= UNCLUSTERED_BYTES;
        if (block.rowCount() < 2 || !FastPath.CLUSTERED_SORT_INPUT.isTaken(context.task(), pays)) {
            return null;
        }
        if (clusters == null) {
            long room = context.task().memoryLimit() / LIMIT_DIVISOR / context.driverCount();
            int count = Integer.highestOneBit((int) Math.min(MAX_CLUSTERS, room / Clusters.pageBytes(block)));
            clusters = count < MIN_CLUSTERS ? null : new Clusters(pool, order, block, count);
        }
        return clusters;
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
