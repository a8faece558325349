package dev.sluice.internal.window;

import dev.sluice.internal.sort.DriverSort;
import dev.sluice.internal.vector.Block;
import dev.sluice.type.RowType;
import org.jspecify.annotations.Nullable;

/** The order statistics of whole partitions: a copy of the values, sorted within each. All of it can spill. One thread. */
final class SortedPartitions implements OrderStatistics {
    private static final int[] VALUE_CHANNEL = {ValueFeed.VALUE_CHANNEL};

    private final Segment segment;
    private final ValueFeed feed;
    private final PagedRows sorted;

    /** How many values come before each partition, and the end. A segment has no more partitions than a few batches have rows. */
    private final int[] valuesBefore;

    private boolean sortBegun;
    private boolean isBuilt;

    /** Values on their way out of the sort, which may have to wait for memory. */
    private @Nullable Block unstored;

    SortedPartitions(Segment segment, String column, @Nullable String mask) {
        this.segment = segment;
        this.feed = new ValueFeed(segment, column, mask, ValueFeed.TAG, ValueFeed.VALUE);
        this.sorted = new PagedRows(
                segment.pager(), RowType.of(ValueFeed.VALUE, feed.column().type()));
        this.valuesBefore = new int[segment.partitions().count() + 1];
    }

    @Override
    public boolean isBuilt() {
        return isBuilt;
    }

    @Override
    public void build() {
        if (!feed.isDone()) {
            feed.step(this::partitionsOf);
        } else if (!sortBegun) {
            for (int i = 1; i < valuesBefore.length; i++) {
                valuesBefore[i] += valuesBefore[i - 1];
            }
            sort().begin(Long.MAX_VALUE);
            sortBegun = true;
        } else if (unstored != null) {
            store(unstored);
        } else if (sort().isSorting()) {
            try (Block next = sort().step()) {
                unstored = next == null ? null : next.project(sorted.type(), VALUE_CHANNEL);
            }
        } else {
            sorted.finish();
            isBuilt = true;
        }
    }

    @Override
    public DriverSort sort() {
        return feed.sort();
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
        if (unstored != null) {
            unstored.close();
        }
        feed.close();
        sorted.close();
    }

    /** Tags values with their partitions, and counts those of each. */
    private long[] partitionsOf(int first, int pageRows, int[] positions, int count) {
        Starts starts = segment.partitions();
        long[] partitions = new long[count];
        int partition = starts.runOf(first);
        for (int i = 0; i < count; i++) {
            while (starts.start(partition + 1) <= first + positions[i]) {
                partition++;
            }
            partitions[i] = partition;
            valuesBefore[partition + 1]++;
        }
        return partitions;
    }

    private void store(Block values) {
        if (segment.context().reserve(sorted.bytesToAppend(values.bytes()))) {
            sorted.append(values, 0, values.rowCount());
            values.close();
            unstored = null;
        }
    }
}
