package dev.sluice.internal.aggregate;

import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reduces one driver's input and hands the groups to a {@link MergeBridge}, from which each {@link MergeOperator} takes
 * partitions. A lone driver gives the output itself: straight from its table, if the groups never left that.
 */
final class AggregateOperator extends ReducingOperator {
    /** In the order in which they come. */
    private enum Phase {
        REDUCING,
        AWAITING_SIZES,
        HANDING_IN,
        HANDED_IN
    }

    private final Shared<MergeBridge> bridgeHandle;

    private Phase phase = Phase.REDUCING;
    private @Nullable Partitioner partitioner;
    private @Nullable Compactor compactor;

    /** A lone driver's last stage, which has the table from then on. */
    private @Nullable Merger merger;

    AggregateOperator(OperatorContext context, StateLayout layout, Thresholds thresholds, Shared<MergeBridge> bridge) {
        super(context, layout, thresholds, Aggregator.BLOCK_ROWS);
        this.bridgeHandle = bridge;
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return phase == Phase.AWAITING_SIZES && bridge().fanout() < Partitioner.FANOUT
                ? bridge().sized.await(BlockingReason.PEERS)
                : null;
    }

    @Override
    protected @Nullable Block nextOutput() {
        switch (phase) {
            case REDUCING -> reduceInput();
            case AWAITING_SIZES -> enterUnlessBlocked(Phase.HANDING_IN);
            case HANDING_IN -> handIn();
            case HANDED_IN -> {}
        }
        return merger == null ? null : merger.step();
    }

    @Override
    public boolean isFinished() {
        return phase == Phase.HANDED_IN && (merger == null || merger.isFinished());
    }

    @Override
    protected long bytesToSpill() {
        if (merger != null) {
            return merger.bytesToSpill() + bridge().bytesToSpill();
        }
        return super.bytesToSpill()
                + (partitioner == null ? 0 : partitioner.bytesToSpill())
                + (compactor == null ? 0 : compactor.bytesToSpill());
    }

    @Override
    protected boolean spillStep() {
        if (merger != null) {
            return bridge().spillBlock(context) || merger.spillStep();
        }
        return (partitioner != null && partitioner.spillBlock())
                || (compactor != null && compactor.giveUpStep())
                || super.spillStep();
    }

    @Override
    protected void release() {
        super.release();
        if (partitioner != null) {
            partitioner.close();
        }
        if (compactor != null) {
            compactor.close();
        }
        if (merger != null) {
            merger.close();
        }
    }

    private void reduceInput() {
        if (!loose.isEmpty()) {
            partitionLoose();
        } else if (compactor != null && compactor.step()) {
            context.reportProgress();
        } else if (!reducedAll()) {
            reduce();
        } else if (partitioner == null && context.driverCount() == 1) {
            enter(Phase.HANDED_IN);
            merger = new Merger(context, layout, thresholds, table, bridge());
        } else {
            bridge().requireFanout(
                            partitioner != null
                                    ? Partitioner.FANOUT
                                    : thresholds.fanout(table.size(), context.driverCount()));
            enter(Phase.AWAITING_SIZES);
            bridge().sized.arrive();
        }
    }

    private void handIn() {
        if (bridge().fanout() > 1 && !loose.isEmpty()) {
            partitionLoose();
        } else if (!table.isEmpty()) {
            drain();
        } else {
            bridge().handIn(partitioner != null ? partitioner.finish() : loose.isEmpty() ? List.of() : List.of(loose));
            enter(Phase.HANDED_IN);
            bridge().handedIn.arrive();
            merger = context.driverCount() == 1 ? new Merger(context, layout, thresholds, table, bridge()) : null;
        }
    }

    private void partitionLoose() {
        if (partitioner == null) {
            int fanout = phase == Phase.REDUCING ? Partitioner.FANOUT : bridge().fanout();
            partitioner = new Partitioner(context, layout, thresholds, 1, fanout, loose.rowsInMemory() + table.size());
            compactor = new Compactor(context, layout, thresholds, partitioner.partitions());
        }
        loose.offerFirst(context, Integer.MAX_VALUE, partitioner::tryAdd);
        context.reportProgress();
    }

    private void enterUnlessBlocked(Phase next) {
        if (isBlocked() == null) {
            enter(next);
        }
    }

    private void enter(Phase next) {
        phase = next;
        context.reportProgress();
    }

    private MergeBridge bridge() {
        return context.shared(bridgeHandle);
    }
}
