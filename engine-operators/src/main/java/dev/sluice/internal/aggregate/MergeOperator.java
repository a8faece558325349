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
 * downstream which wants no more rows on one driver cannot keep that driver's input from the others. It also spills what
 * those drivers have handed in, from the first of them on.
 */
final class MergeOperator extends BlockOperator {
    private final MergeBridge bridge;
    private final Merger merger;
    private boolean handedIn;

    MergeOperator(OperatorContext context, StateLayout layout, Thresholds thresholds, Shared<MergeBridge> handle) {
        super(context);
        Thresholds own = thresholds.within(context);
        this.bridge = context.shared(handle);
        this.merger = new Merger(context, layout, own, new Aggregator(context, layout, own), bridge);
    }

    @Override
    public boolean needsInput() {
        return false;
    }

    @Override
    public @Nullable Blocked isBlocked() {
        if (handedIn) {
            return merger.isBlocked();
        }
        Blocked peers = bridge.handedIn.await(BlockingReason.PEERS);
        handedIn = peers == null;
        return peers;
    }

    @Override
    protected @Nullable Block nextOutput() {
        return isBlocked() == null ? merger.step() : null;
    }

    @Override
    public boolean isFinished() {
        return merger.isFinished();
    }

    @Override
    public long spillableBytes() {
        int drivers = context.driverCount();
        return super.spillableBytes() + (bridge.bytesToSpill() + drivers - 1) / drivers;
    }

    @Override
    protected long bytesToSpill() {
        return merger.bytesToSpill();
    }

    @Override
    protected boolean spillStep() {
        return bridge.spillBlock(context) || merger.spillStep();
    }

    @Override
    protected void release() {
        merger.close();
    }
}
