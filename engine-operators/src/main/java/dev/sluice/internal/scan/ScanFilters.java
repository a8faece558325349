package dev.sluice.internal.scan;

import dev.sluice.internal.filter.RowSelector;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * The column filters of one driver's scan, applied one after another to a shrinking selection. None can raise an error,
 * so they run in the order that has lately rejected the most rows for the least time. An optional filter that rejects
 * little rests for a while, and not for good, because data is often clustered.
 */
final class ScanFilters implements AutoCloseable {
    private static final int FIRST_REVIEW = 4;
    private static final int BATCHES_PER_REVIEW = 16;
    private static final int RESTING_REVIEWS = 15;
    private static final double WORTHWHILE_REJECTION = 0.15;

    private final List<Filter> filters = new ArrayList<>();
    private int[] selection = {};
    private int untilReview = FIRST_REVIEW;

    private static final class Filter {
        final int channel;
        final RowSelector selector;
        final boolean optional;
        long nanos;
        long tested;
        long rejected;
        int resting;

        Filter(int channel, RowSelector selector, boolean optional) {
            this.channel = channel;
            this.selector = selector;
            this.optional = optional;
        }

        double nanosPerRejectedRow() {
            return (nanos + 1.0) / (rejected + 0.001);
        }

        void review() {
            if (resting > 0) {
                resting--;
            } else if (optional && rejected < WORTHWHILE_REJECTION * tested) {
                resting = RESTING_REVIEWS;
            }
            nanos /= 2;
            tested /= 2;
            rejected /= 2;
        }
    }

    /** Takes over the selector. */
    void add(int channel, RowSelector selector, boolean optional) {
        filters.add(new Filter(channel, selector, optional));
    }

    /** The rows that pass, of the columns of {@code output}, which has the same rows as {@code tested}. */
    Block apply(Block tested, Block output) {
        int count = tested.rowCount();
        int[] rows = Rows.all(count);
        if (filters.isEmpty()) {
            return output.share();
        }
        selection = selection.length < count ? new int[count] : selection;
        long start = System.nanoTime();
        for (int i = 0; i < filters.size() && count > 0; i++) {
            Filter filter = filters.get(i);
            if (filter.resting == 0) {
                int kept = filter.selector.select(tested.column(filter.channel), rows, count, selection);
                long end = System.nanoTime();
                filter.nanos += end - start;
                filter.tested += count;
                filter.rejected += count - kept;
                rows = kept < count ? selection : rows;
                count = kept;
                start = end;
            }
        }
        if (--untilReview == 0) {
            filters.sort(Comparator.comparingDouble(Filter::nanosPerRejectedRow));
            filters.forEach(Filter::review);
            untilReview = BATCHES_PER_REVIEW;
        }
        return count == tested.rowCount() ? output.share() : output.select(Arrays.copyOf(rows, count), count);
    }

    @Override
    public void close() {
        filters.forEach(filter -> filter.selector.close());
        filters.clear();
    }
}
