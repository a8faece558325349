package dev.sluice.internal.project;

import dev.sluice.internal.evaluate.Evaluator;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operator that evaluates terms over each block. Very large expressions get the block in slices, so that no call
 * runs long. One thread.
 */
abstract class ExpressionOperator extends BlockOperator {
    /** Rows times {@link Term#cost}: about a millisecond's worth. */
    private static final int WORK_PER_CALL = 1 << 20;

    private static final int MIN_SLICE_ROWS = 16;

    protected final Evaluator evaluator;
    private final int sliceRows;
    private int nextRow;

    ExpressionOperator(OperatorContext context, RowType inputType, List<Term> terms) {
        super(context);
        this.evaluator = new Evaluator(pool, inputType, terms);
        long cost = 1;
        for (Term term : terms) {
            cost += term.cost() - 1;
        }
        this.sliceRows = (int) Math.min(Rows.MAX_BATCH, Math.max(MIN_SLICE_ROWS, WORK_PER_CALL / cost));
    }

    /** The output for a borrowed block, on which the evaluator has begun; null if there is none. */
    protected abstract @Nullable Block process(Block rows);

    @Override
    protected final @Nullable Block nextOutput() {
        Block input = input();
        if (input == null) {
            return null;
        }
        try (Block rows = nextSlice(input)) {
            evaluator.begin(rows);
            Block output = process(rows);
            if (output == null) {
                context.reportProgress();
            }
            return output;
        }
    }

    @Override
    public final boolean isFinished() {
        return inputEnded();
    }

    @Override
    protected void release() {
        evaluator.close();
    }

    private Block nextSlice(Block input) {
        if (input.rowCount() <= sliceRows) {
            return takeInput();
        }
        Block slice = input.slice(nextRow, Math.min(sliceRows, input.rowCount() - nextRow));
        nextRow += slice.rowCount();
        if (nextRow == input.rowCount()) {
            nextRow = 0;
            takeInput().close();
        }
        return slice;
    }
}
