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
 * partitions. A lone driver gives the output itself: straight from its table, if the groups fit one.
 */
final class AggregateOperator extends ReducingOperator {
    /** In the order in which they come. */
    private enum Phase {
        REDUCING,
        AWAITING_SIZES,
        HANDING_IN,
        MERGING,
        GIVING_OWN,
        FINISHED
    }

    private final Shared<MergeBridge> bridgeHandle;
    private final OutputMaker output;

    /** States that have left the table and are not partitioned, yet or at all. */
    private final Partition loose = new Partition(0);

    private Phase phase = Phase.REDUCING;
    private @Nullable Partitioner partitioner;
    private @Nullable Compactor compactor;
    private @Nullable Merger merger;

    AggregateOperator(OperatorContext context, StateLayout layout, Thresholds thresholds, Shared<MergeBridge> bridge) {
        super(context, layout, thresholds);
        this.bridgeHandle = bridge;
        this.output = new OutputMaker(pool, layout);
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return phase == Phase.AWAITING_SIZES && !bridge().isPartitioned()
                ? bridge().sized.await(BlockingReason.PEERS)
                : null;
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (output.isIdle()) {
            output.set(step());
        }
        if (!output.isIdle()) {
            context.reportProgress();
        }
        return output.step();
    }

    @Override
    public boolean isFinished() {
        return phase == Phase.FINISHED;
    }

    @Override
    protected void release() {
        output.close();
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
            case MERGING -> {
                merger = merger != null ? merger : new Merger(context, layout, thresholds, table, bridge());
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
        enter(context.driverCount() == 1 ? Phase.MERGING : Phase.FINISHED);
        bridge().handedIn.arrive();
    }

    private void partitionLoose() {
        if (partitioner == null) {
            partitioner = new Partitioner(context, layout, thresholds, 1);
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
