package dev.sluice.internal.aggregate;

import dev.sluice.internal.operator.SourceOperator;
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
final class MergeOperator extends SourceOperator {
    private final MergeBridge bridge;
    private final StateLayout layout;
    private final Thresholds thresholds;

    /** Made when all drivers have handed in. */
    private @Nullable Merger merger;

    MergeOperator(OperatorContext context, StateLayout layout, Thresholds thresholds, Shared<MergeBridge> handle) {
        super(context);
        this.layout = layout;
        this.thresholds = thresholds.within(context);
        this.bridge = context.shared(handle);
    }

    @Override
    public @Nullable Blocked isBlocked() {
        if (merger != null) {
            return merger.isBlocked();
        }
        Blocked peers = bridge.handedIn.await(BlockingReason.PEERS);
        if (peers == null) {
            merger = new Merger(context, layout, thresholds, new Aggregator(context, layout, thresholds), bridge);
        }
        return peers;
    }

    @Override
    protected @Nullable Block nextOutput() {
        return isBlocked() == null && merger != null ? merger.step() : null;
    }

    @Override
    public boolean isFinished() {
        return merger != null && merger.isFinished();
    }

    @Override
    public long spillableBytes() {
        int drivers = context.driverCount();
        return super.spillableBytes() + (bridge.bytesToSpill() + drivers - 1) / drivers;
    }

    @Override
    protected long bytesToSpill() {
        return merger == null ? 0 : merger.bytesToSpill();
    }

    @Override
    protected boolean spillStep() {
        return bridge.spillBlock(context) || (merger != null && merger.spillStep());
    }

    @Override
    protected void release() {
        if (merger != null) {
            merger.close();
        }
    }
}
