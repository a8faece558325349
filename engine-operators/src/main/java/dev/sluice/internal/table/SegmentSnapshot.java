package dev.sluice.internal.table;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.error.SluiceException;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** One task's view of a memory table: the segments that it had when the task started. */
public final class SegmentSnapshot implements TableSnapshot {
    /** Enough splits that drivers end together, each long enough that taking it costs nothing. */
    private static final int WANTED_SPLITS = 32;

    private static final int MAX_BATCHES_PER_SPLIT = 16;

    private final RowType type;
    private final List<Segment> segments;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** The rows of a segment from {@code from} up to {@code to}. */
    record RowRange(Segment segment, long from, long to) implements Split {}

    /** Takes a reference of its own to each segment. */
    SegmentSnapshot(RowType type, List<Segment> segments) {
        this.type = type;
        this.segments = List.copyOf(segments);
        segments.forEach(Segment::retain);
    }

    List<Segment> segments() {
        return segments;
    }

    @Override
    public SplitSource splits(ScanContext scan) {
        long batchRows = scan.task().batchRows();
        List<Split> splits = new ArrayList<>();
        for (Segment segment : segments) {
            long rows = segment.rowCount();
            long batches = Math.max(1, Math.min(MAX_BATCHES_PER_SPLIT, rows / batchRows / WANTED_SPLITS));
            for (long from = 0; from < rows; from += batches * batchRows) {
                splits.add(new RowRange(segment, from, Math.min(rows, from + batches * batchRows)));
            }
        }
        return SplitSource.of(splits);
    }

    @Override
    public BatchSource open(Split split, ScanContext scan) {
        if (split instanceof RowRange rows) {
            return new SegmentSource(type, rows, scan);
        }
        throw new SluiceException(INVALID_ARGUMENT, "a MemoryTable reads only the splits that it lists itself");
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            segments.forEach(Segment::close);
        }
    }
}
