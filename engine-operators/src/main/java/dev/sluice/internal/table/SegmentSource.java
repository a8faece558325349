package dev.sluice.internal.table;

import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ColumnFilter;
import dev.sluice.connector.ScanContext;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.filter.WordRange;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands out the pages of one split without copying, and skips those whose range of values a filter rules out. */
final class SegmentSource implements BatchSource {
    private final Segment segment;
    private final long endRow;
    private final RowType columns;
    private final int[] channels;
    private final List<Bound> bounds = new ArrayList<>();
    private long nextRow;

    private record Bound(int channel, WordRange range) {}

    SegmentSource(RowType tableType, SegmentSnapshot.RowRange split, ScanContext scan) {
        this.segment = split.segment();
        this.nextRow = split.from();
        this.endRow = split.to();
        this.columns = scan.columns();
        this.channels = new int[columns.size()];
        for (int i = 0; i < channels.length; i++) {
            channels[i] = tableType.indexOf(columns.name(i));
        }
        List<ColumnFilter> filters = FastPath.PAGE_SKIPPING.isTaken(scan.task()) ? scan.filters() : List.of();
        for (ColumnFilter filter : filters) {
            int channel = tableType.indexOf(filter.column());
            if (filter instanceof ColumnFilter.Range range && Layout.of(tableType.type(channel)) == Layout.LONG) {
                bounds.add(new Bound(channel, WordRange.of(range, tableType.type(channel))));
            }
        }
    }

    @Override
    public @Nullable Batch next() {
        // A host that wraps the table holds the snapshot itself, and may have closed it.
        if (!segment.tryRetain()) {
            throw new SluiceException(USE_AFTER_CLOSE, "this snapshot of a MemoryTable is closed");
        }
        try (segment) {
            while (nextRow < endRow) {
                int page = segment.pageOf(nextRow);
                int from = (int) (nextRow - segment.firstRow(page));
                int count = (int) (Math.min(endRow, segment.firstRow(page + 1)) - nextRow);
                nextRow += count;
                if (mayMatch(page)) {
                    return Batches.wrap(read(segment.page(page), from, count));
                }
            }
            return null;
        }
    }

    private Block read(Block page, int from, int count) {
        Block whole = page.project(columns, channels);
        if (count == page.rowCount()) {
            return whole;
        }
        try (whole) {
            return whole.slice(from, count);
        }
    }

    private boolean mayMatch(int page) {
        for (Bound bound : bounds) {
            PageRange values = segment.range(page, bound.channel);
            if (!bound.range.overlaps(values.min(), values.max())) {
                return false;
            }
        }
        return true;
    }
}
