package dev.sluice.internal.merge;

import dev.sluice.internal.exchange.BlockStreams;
import dev.sluice.internal.operator.SourceOperator;
import dev.sluice.internal.sort.SortOrder;
import dev.sluice.internal.sort.SortedMerge;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** Gives the rows of some sorted streams in order. It waits for whichever stream might hold the next row. */
public final class Merge extends SourceOperator {
    private final SortOrder order;
    private final BlockStreams streams;
    private @Nullable SortedMerge merge;

    public Merge(OperatorContext context, SortOrder order, BlockStreams streams) {
        super(context);
        this.order = order;
        this.streams = streams;
    }

    @Override
    public @Nullable Blocked isBlocked() {
        if (merge == null) {
            return streams.count() == BlockStreams.UNKNOWN ? streams.await(0) : null;
        }
        return merge.needsInput() ? streams.await(merge.neededStream()) : null;
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (merge == null && streams.count() != BlockStreams.UNKNOWN) {
            merge = new SortedMerge(order, streams.count());
        }
        boolean ready = merge != null && feed(merge);
        streams.advance(context);
        if (merge == null || !ready) {
            return null;
        }
        return merge.next(pool, context.task().batchRows(), context.task().batchBytes());
    }

    @Override
    public boolean isFinished() {
        return merge != null && merge.isFinished();
    }

    @Override
    protected void release() {
        if (merge != null) {
            merge.close();
        }
    }

    /** Returns whether the merge now has rows to give. */
    private boolean feed(SortedMerge hungry) {
        while (hungry.needsInput()) {
            Block block = streams.take(hungry.neededStream());
            if (block != null) {
                hungry.add(block);
            } else if (streams.isDrained(hungry.neededStream())) {
                hungry.endStream();
            } else {
                return false;
            }
            context.reportProgress();
        }
        return !hungry.isFinished();
    }
}
