package dev.sluice.internal.scan;

import dev.sluice.internal.filter.Condition;
import dev.sluice.internal.filter.RowMask;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import dev.sluice.operator.OperatorContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * The column filters of one driver's scan, applied one after another to a shrinking selection. None can raise an error,
 * so they run in the order that has lately rejected the most rows for the least time. An optional filter that rejects
 * little rests for a while, and not for good, because data is often clustered.
 *
 * <p>The selection is a {@link RowMask} for as long as the filters can work on one, and after that a list of rows.
 */
final class ScanFilters implements AutoCloseable {
    private static final int FIRST_REVIEW = 4;
    private static final int BATCHES_PER_REVIEW = 16;
    private static final int RESTING_REVIEWS = 15;
    private static final double WORTHWHILE_REJECTION = 0.15;

    private final OperatorContext context;
    private final RowMask mask = new RowMask();
    private final List<Filter> filters = new ArrayList<>();
    private int[] selection = {};
    private int untilReview = FIRST_REVIEW;

    private static final class Filter {
        final Condition condition;
        final boolean optional;
        long nanos;
        long tested;
        long rejected;
        int resting;

        Filter(Condition condition, boolean optional) {
            this.condition = condition;
            this.optional = optional;
        }

        /**
         * Notes a test that began at {@code start} and has just ended; returns the time. It is charged only for those of
         * the rows it read that were still wanted, or else the first filter of a mask would always seem the cheapest.
         */
        long record(long start, int read, int count, int kept) {
            long end = System.nanoTime();
            nanos += (end - start) * count / read;
            tested += count;
            rejected += count - kept;
            return end;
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

    ScanFilters(OperatorContext context) {
        this.context = context;
    }

    /** Takes over the condition. */
    void add(Condition condition, boolean optional) {
        filters.add(new Filter(condition, optional));
    }

    /** The rows that pass, of the columns of {@code output}, which has the same rows as {@code tested}. */
    Block apply(Block tested, Block output) {
        if (filters.isEmpty()) {
            return output.share();
        }
        int total = tested.rowCount();
        selection = selection.length < RowMask.roomFor(total) ? new int[RowMask.roomFor(total)] : selection;
        int count = total;
        int masked = 0;
        if (RowMask.suits(total) && FastPath.ROW_MASKS.isTaken(context.task())) {
            masked = narrowMask(tested);
            count = mask.count();
            if (count < total) {
                mask.list(selection);
                context.count("rowsMaskedOut", total - count);
            }
        }
        count = select(tested, masked, count);
        if (--untilReview == 0) {
            filters.sort(Comparator.comparingDouble(Filter::nanosPerRejectedRow));
            filters.forEach(Filter::review);
            untilReview = BATCHES_PER_REVIEW;
        }
        return count == total ? output.share() : output.select(Arrays.copyOf(selection, count), count);
    }

    /** Applies filters to the mask until one declines; returns its index. */
    private int narrowMask(Block block) {
        mask.reset(block.rowCount());
        long start = System.nanoTime();
        for (int i = 0; i < filters.size(); i++) {
            Filter filter = filters.get(i);
            if (filter.resting == 0) {
                int count = mask.count();
                if (!filter.condition.narrow(block, mask)) {
                    return i;
                }
                start = filter.record(start, block.rowCount(), count, mask.count());
            }
        }
        return filters.size();
    }

    /** Applies the filters from {@code first} on to the selection, which is not read while it has every row. */
    private int select(Block block, int first, int selected) {
        int count = selected;
        long start = System.nanoTime();
        for (int i = first; i < filters.size() && count > 0; i++) {
            Filter filter = filters.get(i);
            if (filter.resting == 0) {
                int[] rows = count == block.rowCount() ? Rows.all(count) : selection;
                int kept = filter.condition.select(block, rows, count, selection);
                start = filter.record(start, count, count, kept);
                count = kept;
            }
        }
        return count;
    }

    @Override
    public void close() {
        filters.forEach(filter -> filter.condition.close());
        filters.clear();
    }
}
