package dev.sluice.internal.aggregate;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import org.jspecify.annotations.Nullable;

/**
 * Gives the output of an aggregation that several drivers fed. It starts a pipeline of its own, so that an operator
 * downstream which wants no more rows on one driver cannot keep that driver's input from the others.
 */
final class MergeOperator extends BlockOperator {
    private final StateLayout layout;
    private final Thresholds thresholds;
    private final Shared<MergeBridge> bridge;
    private final Aggregator table;
    private final OutputMaker output;
    private @Nullable Merger merger;

    MergeOperator(OperatorContext context, StateLayout layout, Thresholds thresholds, Shared<MergeBridge> bridge) {
        super(context);
        this.layout = layout;
        this.thresholds = thresholds;
        this.bridge = bridge;
        this.table = new Aggregator(context, layout, thresholds);
        this.output = new OutputMaker(pool, layout);
    }

    @Override
    public boolean needsInput() {
        return false;
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return merger != null ? null : context.shared(bridge).handedIn.await(BlockingReason.PEERS);
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (isBlocked() != null) {
            return null;
        }
        merger = merger != null ? merger : new Merger(context, layout, thresholds, table, context.shared(bridge));
        if (output.isIdle()) {
            output.set(merger.step());
        }
        context.reportProgress();
        return output.step();
    }

    @Override
    public boolean isFinished() {
        return merger != null && merger.isFinished();
    }

    @Override
    protected void release() {
        output.close();
        table.close();
        if (merger != null) {
            merger.close();
        }
    }
}
