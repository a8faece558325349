package dev.sluice.internal.window;

import dev.sluice.expression.SortKey;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.sort.DriverSort;
import dev.sluice.internal.sort.SortOrder;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The order statistics of any span of a segment's rows. It sorts the values once, and keeps their ranks in a {@link
 * WaveletMatrix}. That and the values are read in no order, so they stay in memory. One thread.
 */
final class RankedValues implements OrderStatistics {
    private final Segment segment;
    private final PagedColumn column;
    private final @Nullable PagedColumn mask;
    private final RowType sortedType;
    private final DriverSort sort;

    /** Three arrays: for each row and the end, how many values come before; the row of each rank; and the matrix. */
    private @Nullable Buffer memory;

    private long valuesBefore;
    private long rowOfRank;
    private long ranks;
    private boolean isPinned;
    private int rowsRead;
    private int valuesRanked;
    private @Nullable WaveletMatrix matrix;

    /** Values on their way into the sort, which may have to wait for memory. */
    private @Nullable Block unsorted;

    RankedValues(Segment segment, String column, @Nullable String mask) {
        this.segment = segment;
        this.column = segment.column(column);
        this.mask = mask == null ? null : segment.column(mask);
        this.sortedType = RowType.of("value", this.column.type(), "row", Type.INTEGER);
        this.sort = new DriverSort(segment.context(), new SortOrder(sortedType, List.of(SortKey.ascending("value"))));
    }

    @Override
    public boolean isBuilt() {
        return matrix != null && matrix.isBuilt();
    }

    @Override
    public void build() {
        if (unsorted != null) {
            if (sort.tryAppend(unsorted)) {
                unsorted.close();
                unsorted = null;
            }
        } else if (memory == null) {
            allocate();
        } else if (!isPinned) {
            isPinned = column.pin();
        } else if (rowsRead < segment.rowCount()) {
            readPage();
        } else if (matrix == null) {
            matrix = new WaveletMatrix(ranks, count(0, segment.rowCount()));
            sort.begin(Long.MAX_VALUE);
        } else if (sort.isSorting()) {
            rankNext();
        } else {
            matrix.build();
        }
    }

    @Override
    public DriverSort sort() {
        return sort;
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
        return column;
    }

    @Override
    public void close() {
        if (unsorted != null) {
            unsorted.close();
        }
        sort.close();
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

    private void readPage() {
        int first = rowsRead;
        FlatVector values = column.pageOf(first).values();
        FixedVector flags =
                mask == null ? null : (FixedVector) mask.pageOf(first).values();
        int[] positions = new int[values.size()];
        int count = OrderStatistics.listPresent(values, flags, positions);
        long[] rows = new long[count];
        int earlier = Memory.intAt(valuesBefore, first);
        for (int i = 0, listed = 0; i < positions.length; i++) {
            if (listed < count && positions[listed] == i) {
                rows[listed++] = (long) first + i;
            }
            Memory.setIntAt(valuesBefore, first + i + 1, earlier + listed);
        }
        unsorted = count == 0 ? null : blockOf(values, positions, rows, count);
        rowsRead += positions.length;
    }

    private Block blockOf(Vector values, int[] positions, long[] rows, int count) {
        return Block.make(
                sortedType,
                count,
                channel -> channel == 0
                        ? new Selection(positions, count).applyTo(values)
                        : FixedVector.ofLongs(segment.pool(), Type.INTEGER, rows, null, count));
    }

    private void rankNext() {
        try (Block sorted = sort.step()) {
            for (int i = 0; sorted != null && i < sorted.rowCount(); i++) {
                int row = (int) ((FixedVector) sorted.column(1)).longAt(i);
                Memory.setIntAt(rowOfRank, valuesRanked, row);
                Memory.setIntAt(ranks, Memory.intAt(valuesBefore, row), valuesRanked++);
            }
        }
    }
}
