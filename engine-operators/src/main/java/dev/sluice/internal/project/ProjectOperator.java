package dev.sluice.internal.project;

import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.List;

/** Makes one column from each term. A plain column passes through in its encoding, without a copy. One thread. */
final class ProjectOperator extends ExpressionOperator {
    private final RowType outputType;

    ProjectOperator(OperatorContext context, RowType inputType, List<Term> columns, RowType outputType) {
        super(context, inputType, columns);
        this.outputType = outputType;
    }

    @Override
    protected Block process(Block rows) {
        return Block.make(outputType, rows.rowCount(), evaluator::vector);
    }
}
