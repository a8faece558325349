package dev.sluice.internal.sort;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** The one driver that passes on, in order, the blocks that the drivers of an order by have made. */
final class SortSource extends BlockOperator {
    private final SortedBlocks blocks;

    SortSource(OperatorContext context, SortedBlocks blocks) {
        super(context);
        this.blocks = blocks;
    }

    @Override
    public boolean needsInput() {
        return false;
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return blocks.awaitBlock();
    }

    @Override
    protected @Nullable Block nextOutput() {
        return blocks.take();
    }

    @Override
    public boolean isFinished() {
        return blocks.isDrained();
    }

    @Override
    protected void release() {}
}
