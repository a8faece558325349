package dev.sluice.internal.aggregate;

import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the results of an aggregation. Each driver reduces its own input and hands the groups to a {@link MergeBridge};
 * then all merge partitions side by side. A lone driver whose groups fit one table gives them straight from it.
 */
final class AggregateOperator extends ReducingOperator {
    /** In the order in which they come. */
    private enum Phase {
        REDUCING,
        AWAITING_SIZES,
        HANDING_IN,
        AWAITING_GROUPS,
        MERGING,
        GIVING_OWN,
        FINISHED
    }

    private final Shared<MergeBridge> bridgeHandle;

    /** States that have left the table and are not partitioned, yet or at all. */
    private final Partition loose = new Partition(0);

    private Phase phase = Phase.REDUCING;
    private @Nullable Partitioner partitioner;
    private @Nullable Compactor compactor;
    private @Nullable Merger merger;

    AggregateOperator(OperatorContext context, StateLayout layout, Thresholds thresholds, Shared<MergeBridge> bridge) {
        super(context, layout, thresholds);
        this.bridgeHandle = bridge;
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return switch (phase) {
            case AWAITING_SIZES ->
                bridge().isPartitioned() ? null : bridge().sized.await(BlockingReason.PEERS);
            case AWAITING_GROUPS -> bridge().handedIn.await(BlockingReason.PEERS);
            default -> null;
        };
    }

    @Override
    protected @Nullable Block nextOutput() {
        try (Block states = step()) {
            return states == null ? null : layout.toResults(pool, states);
        }
    }

    @Override
    public boolean isFinished() {
        return phase == Phase.FINISHED;
    }

    @Override
    protected void release() {
        table.close();
        loose.close();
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

    /** Returns the states of complete groups, if the step gave any. */
    private @Nullable Block step() {
        switch (phase) {
            case REDUCING -> reduceInput();
            case AWAITING_SIZES -> enterUnlessBlocked(Phase.HANDING_IN);
            case HANDING_IN -> handIn();
            case AWAITING_GROUPS -> enterUnlessBlocked(Phase.MERGING);
            case MERGING -> {
                merger = merger != null ? merger : new Merger(context, layout, table, bridge());
                Block states = merger.step();
                phase = merger.isFinished() ? Phase.FINISHED : phase;
                return states;
            }
            case GIVING_OWN -> {
                Block states = table.drain(context.task().batchRows());
                phase = states == null ? Phase.FINISHED : phase;
                return states;
            }
            case FINISHED -> {}
        }
        return null;
    }

    private void reduceInput() {
        if (!loose.isEmpty()) {
            partitionLoose();
        } else if (compactor != null && compactor.step()) {
            context.reportProgress();
        } else if (!reducedAll()) {
            Block states = reduce(Aggregator.BLOCK_ROWS);
            if (states != null) {
                loose.add(states);
            }
        } else if (partitioner == null && context.driverCount() == 1) {
            enter(Phase.GIVING_OWN);
        } else {
            if (partitioner != null || table.size() > thresholds.soloGroups()) {
                bridge().requirePartitions();
            }
            enter(Phase.AWAITING_SIZES);
            bridge().sized.arrive();
        }
    }

    private void handIn() {
        context.reportProgress();
        if (bridge().isPartitioned() && !loose.isEmpty()) {
            partitionLoose();
            return;
        }
        Block states = table.drain(Aggregator.BLOCK_ROWS);
        if (states != null) {
            loose.add(states);
            return;
        }
        bridge().handIn(partitioner != null ? partitioner.finish() : loose.isEmpty() ? List.of() : List.of(loose));
        enter(Phase.AWAITING_GROUPS);
        bridge().handedIn.arrive();
    }

    private void partitionLoose() {
        if (partitioner == null) {
            partitioner = new Partitioner(context, layout, 1);
            compactor = new Compactor(context, layout, thresholds, partitioner.partitions());
        }
        loose.offerFirst(partitioner::tryAdd);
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
