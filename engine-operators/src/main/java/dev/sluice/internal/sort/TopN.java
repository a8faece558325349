package dev.sluice.internal.sort;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/**
 * Gives the first {@code count} of one driver's rows, in order.
 *
 * <p>It stores the rows that beat a threshold. When it has twice as many as it needs it sorts them, stores the best
 * again, and makes the last of those the threshold. The sort at the end of the input is the same, but gives its rows out.
 */
final class TopN extends BlockOperator {
    /** The fewest surplus rows that are worth a sort. */
    private static final int MIN_SURPLUS = 256;

    private final long count;
    private final DriverSort candidates;
    private final Threshold threshold;
    private boolean inLastSort;

    /** Sorted rows on their way back to the candidates, which may have to wait for memory. */
    private @Nullable Block unstored;

    TopN(OperatorContext context, SortOrder order, long count) {
        super(context);
        this.count = count;
        this.candidates = new DriverSort(context, order);
        this.threshold = new Threshold(order);
        this.inLastSort = count == 0;
    }

    @Override
    public boolean needsInput() {
        return !inLastSort && super.needsInput();
    }

    @Override
    protected @Nullable Block nextOutput() {
        Block waiting = input();
        if (unstored != null) {
            storeAgain(unstored);
        } else if (candidates.isSorting()) {
            if (inLastSort) {
                return candidates.step();
            }
            unstored = candidates.step();
        } else if (waiting != null) {
            consider(waiting);
        } else if (inputEnded() && !inLastSort) {
            inLastSort = true;
            candidates.begin(count);
            context.reportProgress();
        }
        return null;
    }

    @Override
    public boolean isFinished() {
        return inLastSort && !candidates.isSorting();
    }

    @Override
    protected long bytesToSpill() {
        return candidates.bytesToSpill();
    }

    @Override
    protected boolean spillStep() {
        return candidates.spillStep();
    }

    @Override
    protected void release() {
        if (unstored != null) {
            unstored.close();
        }
        candidates.close();
        threshold.close();
    }

    private void consider(Block block) {
        try (Block better = threshold.rowsBefore(block)) {
            if (better != null && !candidates.tryAppend(better)) {
                return;
            }
        }
        takeInput().close();
        if (candidates.rowCount() - count >= Math.max(count, MIN_SURPLUS)) {
            candidates.begin(count);
        }
        context.reportProgress();
    }

    private void storeAgain(Block best) {
        if (candidates.tryAppend(best)) {
            if (!candidates.isSorting()) {
                threshold.moveToLastOf(pool, best);
            }
            best.close();
            unstored = null;
            context.reportProgress();
        }
    }
}
