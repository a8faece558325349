package dev.sluice.internal.project;

import dev.sluice.internal.evaluate.Evaluator;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.operator.BlockSlicer;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes one column from each term. A plain column passes through in its encoding, without a copy. One thread. */
final class ProjectOperator extends ExpressionOperator {
    private final RowType outputType;

    /** A constant or a dictionary of long values is small here, and would be large once copied. */
    private final BlockSlicer output;

    ProjectOperator(OperatorContext context, RowType inputType, List<Term> columns, RowType outputType) {
        super(context, inputType, columns);
        this.outputType = outputType;
        this.output = new BlockSlicer(context.task());
    }

    @Override
    protected Block process(Block rows, Evaluator evaluator) {
        return Block.make(outputType, rows.rowCount(), evaluator::vector);
    }

    @Override
    protected @Nullable Block nextOutput() {
        Block made = output.isEmpty() ? super.nextOutput() : null;
        if (made != null) {
            output.set(made);
        }
        return output.isEmpty() ? null : output.next();
    }

    @Override
    public boolean isFinished() {
        return super.isFinished() && output.isEmpty();
    }

    @Override
    protected void release() {
        output.close();
        super.release();
    }
}
