package dev.sluice.internal.table;

import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.connector.TableStatistics;
import dev.sluice.error.SluiceException;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The segments that a memory table has now. Thread-safe. A change makes a new list and swaps it in, so a snapshot sees
 * all of it or none, and never waits for rows to be copied.
 */
public final class TableContents implements AutoCloseable {
    private final RowType type;
    private final Supplier<String> name;

    /** Held for the whole of a change, and taken before this object's own monitor. */
    private final Object writer = new Object();

    // Guarded by this. Null once closed.
    private @Nullable List<Segment> segments;

    // Guarded by this. Null until asked for, and after each change.
    private @Nullable TableStatistics statistics;

    /** Takes over the segment. */
    public TableContents(RowType type, Supplier<String> name, Segment rows) {
        this.type = type;
        this.name = name;
        this.segments = List.of(rows);
    }

    public synchronized SegmentSnapshot snapshot() {
        return new SegmentSnapshot(type, open());
    }

    public synchronized long total(ToLongFunction<Segment> figure) {
        return open().stream().mapToLong(figure).sum();
    }

    public synchronized TableStatistics statistics() {
        if (statistics == null) {
            statistics = new ContentsStatistics(type, this);
        }
        return statistics;
    }

    /** Adds the rows of a snapshot. Short segments are joined, so that a trickle of rows still makes full pages. */
    public void append(SegmentSnapshot added) {
        synchronized (writer) {
            List<Segment> all = new ArrayList<>(open());
            all.addAll(added.segments());
            int last = all.size() - 1;
            if (all.get(last - 1).isShort() && all.get(last).isShort()) {
                try (Segment joined = SegmentBuilder.join(type, all.remove(last - 1), all.get(last - 1))) {
                    all.set(last - 1, joined);
                    swap(all);
                }
            } else {
                swap(all);
            }
        }
    }

    public void replace(SegmentSnapshot rows) {
        synchronized (writer) {
            open();
            swap(rows.segments());
        }
    }

    @Override
    public void close() {
        synchronized (writer) {
            swap(null);
        }
    }

    private synchronized List<Segment> open() {
        if (segments == null) {
            throw new SluiceException(USE_AFTER_CLOSE, "table " + name.get() + " is closed");
        }
        return segments;
    }

    private void swap(@Nullable List<Segment> next) {
        if (next != null) {
            next.forEach(Segment::retain);
        }
        List<Segment> previous;
        synchronized (this) {
            previous = segments;
            segments = next;
            statistics = null;
        }
        if (previous != null) {
            previous.forEach(Segment::close);
        }
    }
}
