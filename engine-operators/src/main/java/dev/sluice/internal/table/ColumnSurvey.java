package dev.sluice.internal.table;

import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.RowHasher;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pass over a column for its statistics. A column past the budget is judged by evenly spaced pages. One thread. */
final class ColumnSurvey {
    /** Eight million numbers, or some tens of milliseconds. */
    static final long BUDGET_BYTES = 64 << 20;

    /** A longer bound is not worth the heap. */
    private static final int MAX_BOUND_BYTES = 1024;

    record Figures(long distinct, Optional<Object> min, Optional<Object> max) {}

    private final int channel;
    private final boolean comparesValues;
    private final Decoded decoded = new Decoded();
    private final RowHasher hasher = new RowHasher();
    private final int[] rows = new int[Segment.PAGE_ROWS];
    private final Extreme min = new Extreme(-1);
    private final Extreme max = new Extreme(1);
    private long rowsRead;

    private ColumnSurvey(int channel, Layout layout) {
        this.channel = channel;
        this.comparesValues = layout != Layout.LONG && (layout.isFixed() || layout == Layout.BYTES);
    }

    /** The segments must stay open meanwhile. */
    static Figures of(List<Segment> segments, int channel, Type type, long budgetBytes) {
        List<Block> pages =
                segments.stream().flatMap(segment -> segment.pages().stream()).toList();
        long cost = pages.stream().mapToLong(page -> cost(page.column(channel))).sum();
        int stride = (int) Math.max(1, Math.min(pages.size() / 2, 1 + cost / budgetBytes));
        ColumnSurvey survey = new ColumnSurvey(channel, Layout.of(type));
        LeastHashes even = survey.read(pages, 0, 2 * stride);
        LeastHashes odd = survey.read(pages, stride, 2 * stride);
        long rows = segments.stream().mapToLong(Segment::rowCount).sum();
        long distinct = Math.min(
                rows, Math.round(LeastHashes.distinctInWhole(even, odd, rows / (double) Math.max(1, survey.rowsRead))));
        return Layout.of(type) == Layout.LONG
                ? withPageRanges(distinct, segments, channel, type)
                : new Figures(distinct, survey.min.value(), survey.max.value());
    }

    private static long cost(Vector page) {
        return Math.max((long) Long.BYTES * page.size(), page instanceof FlatVector ? page.bytes() : 0);
    }

    private static Figures withPageRanges(long distinct, List<Segment> segments, int channel, Type type) {
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (Segment segment : segments) {
            for (int page = 0; page < segment.pages().size(); page++) {
                min = Math.min(min, segment.range(page, channel).min());
                max = Math.max(max, segment.range(page, channel).max());
            }
        }
        return min > max
                ? new Figures(0, Optional.empty(), Optional.empty())
                : new Figures(
                        distinct,
                        Optional.of(JavaValues.fromLong(type, min)),
                        Optional.of(JavaValues.fromLong(type, max)));
    }

    private LeastHashes read(List<Block> pages, int first, int step) {
        LeastHashes sketch = new LeastHashes();
        FlatVector lastBase = null;
        BitSet seenEntries = new BitSet();
        for (int number = first; number < pages.size(); number += step) {
            Block page = pages.get(number);
            Vector column = page.column(channel);
            if (column.base() != lastBase) {
                lastBase = column.base();
                seenEntries.clear();
            }
            int count = chooseRows(column, column instanceof FlatVector ? null : seenEntries);
            long[] hashes = hasher.hash(page, new int[] {channel}, rows, count);
            for (int i = 0; i < count; i++) {
                sketch.add(hashes[i]);
            }
            for (int i = 0; comparesValues && i < count; i++) {
                min.offer(column.base(), column.position(rows[i]));
                max.offer(column.base(), column.position(rows[i]));
            }
            rowsRead += page.rowCount();
        }
        return sketch;
    }

    /** Leaves out nulls, and all but the first use of a dictionary's entry. Returns how many rows are left. */
    private int chooseRows(Vector column, @Nullable BitSet seenEntries) {
        boolean[] nulls = decoded.set(column).nulls();
        int[] positions = decoded.positions();
        int count = 0;
        for (int row = 0; row < column.size(); row++) {
            if ((nulls == null || !nulls[row]) && (seenEntries == null || !seenEntries.get(positions[row]))) {
                rows[count++] = row;
                if (seenEntries != null) {
                    seenEntries.set(positions[row]);
                }
            }
        }
        return count;
    }

    /** Where the value lies that is furthest in one direction. */
    private static final class Extreme {
        private final int direction;
        private @Nullable FlatVector vector;
        private int position;

        Extreme(int direction) {
            this.direction = direction;
        }

        void offer(FlatVector other, int at) {
            if (vector == null || Integer.signum(Ordering.compare(other, at, vector, position)) == direction) {
                vector = other;
                position = at;
            }
        }

        Optional<Object> value() {
            return vector == null || (vector instanceof BytesVector text && text.lengthAt(position) > MAX_BOUND_BYTES)
                    ? Optional.empty()
                    : Optional.ofNullable(JavaValues.get(vector, position));
        }
    }
}
