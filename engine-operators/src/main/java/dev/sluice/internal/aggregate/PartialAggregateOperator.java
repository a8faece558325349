package dev.sluice.internal.aggregate;

import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** Gives the keys and intermediate values of one driver's rows. */
final class PartialAggregateOperator extends ReducingOperator {
    private boolean finished;

    PartialAggregateOperator(OperatorContext context, StateLayout layout, Thresholds thresholds) {
        super(context, layout, thresholds);
    }

    @Override
    protected @Nullable Block nextOutput() {
        try (Block states = nextStates()) {
            return states == null ? null : layout.toOutput(pool, states);
        }
    }

    @Override
    public boolean isFinished() {
        return finished;
    }

    @Override
    protected void release() {
        table.close();
    }

    private @Nullable Block nextStates() {
        int maxRows = context.task().batchRows();
        if (!reducedAll()) {
            return reduce(maxRows);
        }
        Block states = finished ? null : table.drain(maxRows);
        finished = states == null;
        return states;
    }
}
