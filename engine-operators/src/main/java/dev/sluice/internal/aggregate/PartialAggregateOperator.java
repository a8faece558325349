package dev.sluice.internal.aggregate;

import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** Gives the keys and intermediate values of one driver's rows. */
final class PartialAggregateOperator extends ReducingOperator {
    PartialAggregateOperator(OperatorContext context, StateLayout layout, Thresholds thresholds) {
        super(context, layout, thresholds, context.task().batchRows());
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (loose.isEmpty()) {
            if (!reducedAll()) {
                reduce();
            } else if (!table.isEmpty()) {
                drain();
            }
        }
        try (Block states = loose.isEmpty() ? null : loose.tryTake(context)) {
            return states == null ? null : layout.toOutput(pool, states);
        }
    }

    @Override
    public boolean isFinished() {
        return inputEnded() && table.isEmpty() && loose.isEmpty();
    }
}
