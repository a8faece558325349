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
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a sort, a page at a time, with the values of a segment's column that are not null and pass a mask. Each goes in
 * as a row of a {@link #TAG} and a {@link #VALUE}. One thread.
 */
final class ValueFeed implements AutoCloseable {
    static final String TAG = "tag";
    static final String VALUE = "value";
    static final int TAG_CHANNEL = 0;
    static final int VALUE_CHANNEL = 1;

    /** Says what the sort is to remember of where values came from. It sees every page once, in order. */
    @FunctionalInterface
    interface Tagger {
        /** An int for each of the first {@code count} of {@code positions}, which ascend within a page of {@code pageRows}. */
        long[] tag(int firstRow, int pageRows, int[] positions, int count);
    }

    private final Segment segment;
    private final PagedColumn column;
    private final @Nullable PagedColumn mask;
    private final RowType type;
    private final DriverSort sort;
    private int rowsRead;

    /** Values on their way into the sort, which may have to wait for memory. */
    private @Nullable Block unsorted;

    /** The sort is ascending by {@code keys}, which are among {@link #TAG} and {@link #VALUE}. */
    ValueFeed(Segment segment, String column, @Nullable String mask, String... keys) {
        this.segment = segment;
        this.column = segment.column(column);
        this.mask = mask == null ? null : segment.column(mask);
        this.type = RowType.of(TAG, Type.INTEGER, VALUE, this.column.type());
        List<SortKey> order = Arrays.stream(keys).map(SortKey::ascending).toList();
        this.sort = new DriverSort(segment.context(), new SortOrder(type, order));
    }

    PagedColumn column() {
        return column;
    }

    /** It is closed with the feed. */
    DriverSort sort() {
        return sort;
    }

    /** Whether the sort has every value. */
    boolean isDone() {
        return unsorted == null && rowsRead == segment.rowCount();
    }

    /** Takes a step, unless it must wait for memory. */
    void step(Tagger tagger) {
        if (unsorted == null) {
            readPage(tagger);
        } else if (sort.tryAppend(unsorted)) {
            unsorted.close();
            unsorted = null;
        }
    }

    @Override
    public void close() {
        if (unsorted != null) {
            unsorted.close();
        }
        sort.close();
    }

    private void readPage(Tagger tagger) {
        try (FlatVector values = column.pageOf(rowsRead).values().retain()) {
            FixedVector flags =
                    mask == null ? null : (FixedVector) mask.pageOf(rowsRead).values();
            int[] positions = new int[values.size()];
            int count = listPresent(values, flags, positions);
            long[] tags = tagger.tag(rowsRead, values.size(), positions, count);
            unsorted = count == 0 ? null : blockOf(tags, values, positions, count);
            rowsRead += values.size();
        }
    }

    private static int listPresent(FlatVector values, @Nullable FixedVector flags, int[] positions) {
        int count = 0;
        for (int i = 0; i < values.size(); i++) {
            if (!values.isNull(i) && (flags == null || (!flags.isNull(i) && flags.longAt(i) != 0))) {
                positions[count++] = i;
            }
        }
        return count;
    }

    private Block blockOf(long[] tags, FlatVector values, int[] positions, int count) {
        return Block.make(
                type,
                count,
                channel -> channel == TAG_CHANNEL
                        ? FixedVector.ofLongs(segment.pool(), Type.INTEGER, tags, null, count)
                        : new Selection(positions, count).applyTo(values));
    }
}
