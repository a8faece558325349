package dev.sluice.internal.window;

import dev.sluice.expression.SortKey;
import dev.sluice.internal.sort.DriverSort;
import dev.sluice.internal.sort.SortOrder;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Selection;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The order statistics of whole partitions: a copy of the values, sorted within each. All of it can spill. One thread. */
final class SortedPartitions implements OrderStatistics {
    private static final int[] VALUE_CHANNEL = {1};

    private final Segment segment;
    private final PagedColumn column;
    private final @Nullable PagedColumn mask;
    private final RowType sortedType;
    private final DriverSort sort;
    private final PagedRows sorted;

    /** How many values come before each partition, and the end. A segment has no more partitions than a few batches have rows. */
    private final int[] valuesBefore;

    private int rowsRead;
    private boolean sortBegun;
    private boolean isBuilt;

    // Values on their way into the sort and out of it, which may have to wait for memory.
    private @Nullable Block unsorted;
    private @Nullable Block unstored;

    SortedPartitions(Segment segment, String column, @Nullable String mask) {
        this.segment = segment;
        this.column = segment.column(column);
        this.mask = mask == null ? null : segment.column(mask);
        this.sortedType = RowType.of("partition", Type.INTEGER, "value", this.column.type());
        List<SortKey> keys = sortedType.names().stream().map(SortKey::ascending).toList();
        this.sort = new DriverSort(segment.context(), new SortOrder(sortedType, keys));
        this.sorted = new PagedRows(segment.pager(), sortedType.select(List.of("value")));
        this.valuesBefore = new int[segment.partitions().count() + 1];
    }

    @Override
    public boolean isBuilt() {
        return isBuilt;
    }

    @Override
    public void build() {
        if (unsorted != null) {
            if (sort.tryAppend(unsorted)) {
                unsorted.close();
                unsorted = null;
            }
        } else if (rowsRead < segment.rowCount()) {
            readPage();
        } else if (!sortBegun) {
            for (int i = 1; i < valuesBefore.length; i++) {
                valuesBefore[i] += valuesBefore[i - 1];
            }
            sort.begin(Long.MAX_VALUE);
            sortBegun = true;
        } else if (unstored != null) {
            store(unstored);
        } else if (sort.isSorting()) {
            try (Block next = sort.step()) {
                unstored = next == null ? null : next.project(sorted.type(), VALUE_CHANNEL);
            }
        } else {
            sorted.finish();
            isBuilt = true;
        }
    }

    @Override
    public DriverSort sort() {
        return sort;
    }

    @Override
    public int count(int start, int end) {
        int partition = segment.partitions().runOf(start);
        return valuesBefore[partition + 1] - valuesBefore[partition];
    }

    @Override
    public int row(int start, int end, int smaller) {
        return valuesBefore[segment.partitions().runOf(start)] + smaller;
    }

    @Override
    public PagedColumn values() {
        return sorted.column(0);
    }

    @Override
    public void close() {
        if (unsorted != null) {
            unsorted.close();
        }
        if (unstored != null) {
            unstored.close();
        }
        sort.close();
        sorted.close();
    }

    private void readPage() {
        try (FlatVector values = column.pageOf(rowsRead).values().retain()) {
            int[] positions = new int[values.size()];
            FixedVector flags =
                    mask == null ? null : (FixedVector) mask.pageOf(rowsRead).values();
            int count = OrderStatistics.listPresent(values, flags, positions);
            long[] partitions = partitionsOf(positions, count);
            unsorted = count == 0 ? null : blockOf(values, positions, partitions);
            for (long partition : partitions) {
                valuesBefore[(int) partition + 1]++;
            }
            rowsRead += values.size();
        }
    }

    private long[] partitionsOf(int[] positions, int count) {
        Starts starts = segment.partitions();
        long[] partitions = new long[count];
        int partition = starts.runOf(rowsRead);
        for (int i = 0; i < count; i++) {
            while (starts.start(partition + 1) <= rowsRead + positions[i]) {
                partition++;
            }
            partitions[i] = partition;
        }
        return partitions;
    }

    private Block blockOf(FlatVector values, int[] positions, long[] partitions) {
        int count = partitions.length;
        return Block.make(
                sortedType,
                count,
                channel -> channel == 0
                        ? FixedVector.ofLongs(segment.pool(), Type.INTEGER, partitions, null, count)
                        : new Selection(positions, count).applyTo(values));
    }

    private void store(Block values) {
        if (segment.context().reserve(sorted.bytesToAppend(values.bytes()))) {
            sorted.append(values, 0, values.rowCount());
            values.close();
            unstored = null;
        }
    }
}
