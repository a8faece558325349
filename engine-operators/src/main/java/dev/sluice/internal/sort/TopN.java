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

    private final SortOrder order;
    private final long count;
    private final SortBuffer candidates;
    private final Threshold threshold;
    private final SortWorker worker = new SortWorker();
    private @Nullable Round round;
    private boolean finished;

    TopN(OperatorContext context, SortOrder order, long count) {
        super(context);
        this.order = order;
        this.count = count;
        this.candidates = new SortBuffer(context, order);
        this.threshold = new Threshold(order);
        this.finished = count == 0;
    }

    @Override
    public boolean needsInput() {
        return !finished && super.needsInput();
    }

    @Override
    protected @Nullable Block nextOutput() {
        Block waiting = input();
        if (round != null) {
            return advance(round);
        } else if (waiting != null) {
            consider(waiting);
        } else if (inputEnded() && !finished) {
            round = new Round(true);
            context.reportProgress();
        }
        return null;
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    protected void release() {
        if (round != null) {
            round.close();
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
            round = new Round(false);
        }
        context.reportProgress();
    }

    private @Nullable Block advance(Round current) {
        if (!current.started) {
            if (!context.reserve(current.sorter.bytesToStart())) {
                return null;
            }
            current.sorter.start(pool);
            current.started = true;
        } else if (current.unstored != null) {
            if (!candidates.tryAppend(current.unstored)) {
                return null;
            }
            if (current.rowsLeft == 0) {
                threshold.moveToLastOf(pool, current.unstored);
            }
            current.unstored.close();
            current.unstored = null;
        } else if (current.rowsLeft == 0) {
            finished = current.isLast;
            round = null;
            current.close();
            worker.dropLeaf();
        } else if (worker.hasSortedRows()) {
            Block best = worker.nextBlock(pool, current.rowsLeft);
            current.rowsLeft -= best.rowCount();
            if (current.isLast) {
                return best;
            }
            current.unstored = best;
        } else {
            worker.step(current.jobs);
        }
        context.reportProgress();
        return null;
    }

    /** One sort of the candidates, which goes only as far as the rows that are wanted. */
    private final class Round implements AutoCloseable {
        final SortJobs jobs = new SortJobs();
        final Sorter sorter = new Sorter(context.task(), order, candidates.finish(), jobs);
        final boolean isLast;
        long rowsLeft = Math.min(count, sorter.rowCount());
        boolean started;

        /** Sorted rows on their way back to the candidates, which may have to wait for memory. */
        @Nullable
        Block unstored;

        Round(boolean isLast) {
            this.isLast = isLast;
        }

        @Override
        public void close() {
            if (unstored != null) {
                unstored.close();
            }
            sorter.close();
        }
    }
}
