package dev.sluice.internal.window;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.sort.DriverSort;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The order statistics of any span of a segment's rows. It sorts the values once, and keeps their ranks in a {@link
 * WaveletMatrix}. That and the values are read in no order, so they stay in memory. One thread.
 */
final class RankedValues implements OrderStatistics {
    private final Segment segment;
    private final ValueFeed feed;

    /** Three arrays: for each row and the end, how many values come before; the row of each rank; and the matrix. */
    private @Nullable Buffer memory;

    private long valuesBefore;
    private long rowOfRank;
    private long ranks;
    private boolean isPinned;
    private int valuesRanked;
    private @Nullable WaveletMatrix matrix;

    RankedValues(Segment segment, String column, @Nullable String mask) {
        this.segment = segment;
        this.feed = new ValueFeed(segment, column, mask, ValueFeed.VALUE);
    }

    @Override
    public boolean isBuilt() {
        return matrix != null && matrix.isBuilt();
    }

    @Override
    public void build() {
        if (memory == null) {
            allocate();
        } else if (!isPinned) {
            isPinned = feed.column().pin();
        } else if (!feed.isDone()) {
            feed.step(this::rowsOf);
        } else if (matrix == null) {
            matrix = new WaveletMatrix(ranks, count(0, segment.rowCount()));
            sort().begin(Long.MAX_VALUE);
        } else if (sort().isSorting()) {
            rankNext();
        } else {
            matrix.build();
        }
    }

    @Override
    public DriverSort sort() {
        return feed.sort();
    }

    @Override
    public int count(int start, int end) {
        return Memory.intAt(valuesBefore, end) - Memory.intAt(valuesBefore, start);
    }

    @Override
    public int row(int start, int end, int smaller) {
        WaveletMatrix built = Objects.requireNonNull(matrix);
        int rank = built.select(Memory.intAt(valuesBefore, start), Memory.intAt(valuesBefore, end), smaller);
        return Memory.intAt(rowOfRank, rank);
    }

    @Override
    public PagedColumn values() {
        return feed.column();
    }

    @Override
    public void close() {
        feed.close();
        if (memory != null) {
            memory.close();
        }
    }

    private void allocate() {
        long arrayBytes = Integer.BYTES * (segment.rowCount() + 1L);
        long bytes = 2 * arrayBytes + WaveletMatrix.bytes(segment.rowCount());
        if (segment.context().reserve(bytes)) {
            memory = segment.pool().allocate(bytes);
            valuesBefore = memory.address();
            rowOfRank = valuesBefore + arrayBytes;
            ranks = rowOfRank + arrayBytes;
            Memory.setIntAt(valuesBefore, 0, 0);
        }
    }

    /** Tags values with their rows, and counts those before each row. */
    private long[] rowsOf(int first, int pageRows, int[] positions, int count) {
        long[] rows = new long[count];
        int earlier = Memory.intAt(valuesBefore, first);
        for (int i = 0, listed = 0; i < pageRows; i++) {
            if (listed < count && positions[listed] == i) {
                rows[listed++] = (long) first + i;
            }
            Memory.setIntAt(valuesBefore, first + i + 1, earlier + listed);
        }
        return rows;
    }

    private void rankNext() {
        try (Block sorted = sort().step()) {
            for (int i = 0; sorted != null && i < sorted.rowCount(); i++) {
                int row = (int) ((FixedVector) sorted.column(ValueFeed.TAG_CHANNEL)).longAt(i);
                Memory.setIntAt(rowOfRank, valuesRanked, row);
                Memory.setIntAt(ranks, Memory.intAt(valuesBefore, row), valuesRanked++);
            }
        }
    }
}
