package dev.sluice.internal.window;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.sort.DriverSort;
import dev.sluice.internal.sort.SortOrder;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Gives the first rows of each of one driver's groups.
 *
 * <p>Whenever its rows have doubled, or later if the last time was of little use, it sorts them, and stores again only the first of each group: a row that is not among
 * those never will be. The sort at the end of the input is the same, but gives its rows out.
 */
final class TopNPerGroup extends BlockOperator {
    /** The fewest new batches that are worth a sort. */
    private static final long MIN_SURPLUS_BATCHES = 4;

    /** After a sort that dropped less than a quarter of its rows, the next waits for this many new rows for each one kept. */
    private static final int SURPLUS_AFTER_LITTLE_USE = 15;

    private final RowType inputType;
    private final RowType outputType;
    private final DriverSort candidates;
    private final FirstRows first;
    private long newRows;
    private int rowsLastSorted;
    private boolean inLastSort;

    /** Picked rows on their way back to the candidates, which may have to wait for memory. */
    private @Nullable Block unstored;

    TopNPerGroup(OperatorContext context, SortOrder order, FirstRows first, RowType outputType) {
        super(context);
        this.inputType = order.type();
        this.outputType = outputType;
        this.candidates = new DriverSort(context, order);
        this.first = first;
    }

    @Override
    protected @Nullable Block nextOutput() {
        Block waiting = input();
        if (unstored != null) {
            if (candidates.tryAppend(unstored)) {
                unstored.close();
                unstored = null;
                context.reportProgress();
            }
        } else if (candidates.isSorting()) {
            if (inLastSort) {
                return pickNext(outputType);
            }
            unstored = pickNext(inputType);
        } else if (waiting != null) {
            store(waiting);
        } else if (inputEnded() && !inLastSort) {
            inLastSort = true;
            beginSort();
        }
        return null;
    }

    @Override
    public boolean isFinished() {
        return inLastSort && !candidates.isSorting();
    }

    @Override
    protected void release() {
        if (unstored != null) {
            unstored.close();
        }
        candidates.close();
        first.close();
    }

    @Override
    protected long bytesToSpill() {
        return candidates.bytesToSpill();
    }

    @Override
    protected boolean spillStep() {
        return candidates.spillStep();
    }

    private void store(Block block) {
        if (!candidates.tryAppend(block)) {
            return;
        }
        newRows += block.rowCount();
        takeInput().close();
        context.reportProgress();
        long kept = candidates.rowCount() - newRows;
        long surplus = kept > rowsLastSorted - rowsLastSorted / 4 ? SURPLUS_AFTER_LITTLE_USE * kept : kept;
        if (newRows >= Math.max(surplus, MIN_SURPLUS_BATCHES * context.task().batchRows())) {
            beginSort();
        }
    }

    private void beginSort() {
        newRows = 0;
        rowsLastSorted = candidates.rowCount();
        first.close();
        candidates.begin(Long.MAX_VALUE);
        context.reportProgress();
    }

    private @Nullable Block pickNext(RowType type) {
        try (Block sorted = candidates.step()) {
            return sorted == null ? null : first.pick(sorted, type);
        }
    }
}
