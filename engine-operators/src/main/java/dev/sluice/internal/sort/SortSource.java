package dev.sluice.internal.sort;

import dev.sluice.internal.operator.SourceOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** The one driver that gives the rows of an order by: the blocks that its drivers sort in memory, or else their runs, merged. */
final class SortSource extends SourceOperator {
    private final SortedBlocks blocks;
    private final RunMerge merge;

    SortSource(OperatorContext context, SortOrder order, SharedSort shared) {
        super(context);
        this.blocks = shared.output();
        this.merge = new RunMerge(context, order, shared.runs());
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return blocks.awaitBlock();
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (!blocks.isDrained()) {
            return blocks.take(pool);
        }
        return merge.isFinished() ? null : merge.step(Long.MAX_VALUE);
    }

    @Override
    public boolean isFinished() {
        return blocks.isDrained() && merge.isFinished();
    }

    @Override
    public long spillableBytes() {
        return super.spillableBytes() + blocks.queuedBytes();
    }

    @Override
    protected long bytesToSpill() {
        return merge.bytes();
    }

    @Override
    protected boolean spillStep() {
        merge.dropBlocks();
        if (blocks.queuedBytes() == 0) {
            return false;
        }
        blocks.overflowToDisk(context);
        return blocks.spillOne(pool);
    }

    @Override
    protected void release() {
        merge.close();
    }
}
