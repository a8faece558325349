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
 * runs long. A slice whose values outgrow a batch's bytes is given up and tried again with fewer rows; for one row that
 * does, memory is reserved. One thread.
 */
abstract class ExpressionOperator extends BlockOperator {
    /** Rows times {@link Term#cost}: about a millisecond's worth. */
    private static final int WORK_PER_CALL = 1 << 20;

    private static final int MIN_SLICE_ROWS = 16;

    private final RowType inputType;
    private final List<Term> terms;
    private final Allowance allowance = new Allowance();
    private final int maxSliceRows;
    private Evaluator evaluator;
    private int sliceRows;
    private int nextRow;

    /** What the next row is known to need, if that is more than a batch may take. */
    private long largeRowBytes;

    ExpressionOperator(OperatorContext context, RowType inputType, List<Term> terms) {
        super(context);
        this.inputType = inputType;
        this.terms = terms;
        this.evaluator = new Evaluator(context, inputType, terms);
        long cost = 1;
        for (Term term : terms) {
            cost += term.cost() - 1;
        }
        this.maxSliceRows = (int) Math.min(Rows.MAX_BATCH, Math.max(MIN_SLICE_ROWS, WORK_PER_CALL / cost));
        this.sliceRows = maxSliceRows;
        pool.watchAllocations(allowance);
    }

    /** The output for a borrowed block, on which the evaluator has begun; null if there is none. */
    protected abstract @Nullable Block process(Block rows, Evaluator begun);

    @Override
    protected @Nullable Block nextOutput() {
        Block input = input();
        if (input == null || (largeRowBytes > 0 && !context.reserve(largeRowBytes))) {
            return null;
        }
        int count = Math.min(sliceRows, input.rowCount() - nextRow);
        // Twice, because a buffer that grows by doubling asks for twice its size in all.
        long allowed = 2 * context.task().batchBytes();
        allowance.renew(largeRowBytes > 0 ? Long.MAX_VALUE : allowed);
        Block output = null;
        try {
            output = evaluate(input, count);
            advance(input, count, allowance.asked() < allowed / 4);
        } catch (RuntimeException e) {
            if (!allowance.isExceeded()) {
                throw e;
            }
            retreat(count);
        }
        if (output == null) {
            context.reportProgress();
        }
        return output;
    }

    @Override
    public boolean isFinished() {
        return inputEnded();
    }

    @Override
    protected void release() {
        evaluator.close();
    }

    private @Nullable Block evaluate(Block input, int count) {
        try (Block slice = count < input.rowCount() ? input.slice(nextRow, count) : null) {
            Block rows = slice != null ? slice : input;
            evaluator.begin(rows);
            return process(rows, evaluator);
        }
    }

    private void advance(Block input, int count, boolean hadRoomToSpare) {
        largeRowBytes = 0;
        if (hadRoomToSpare && count == sliceRows) {
            sliceRows = Math.min(maxSliceRows, 2 * sliceRows);
        }
        nextRow += count;
        if (nextRow == input.rowCount()) {
            nextRow = 0;
            takeInput().close();
        }
    }

    private void retreat(int count) {
        largeRowBytes = count == 1 ? allowance.asked() : 0;
        sliceRows = Math.max(1, count / 4);
        Evaluator failed = evaluator;
        evaluator = new Evaluator(context, inputType, terms);
        failed.close();
    }
}
