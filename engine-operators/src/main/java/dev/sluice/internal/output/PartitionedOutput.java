package dev.sluice.internal.output;

import dev.sluice.internal.exchange.Partitioner;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** One driver's way into its task's output buffer. It gives no rows, and finishes when every destination is released. */
final class PartitionedOutput extends BlockOperator {
    private final OutputBuffer buffer;
    private final Partitioner partitioner;
    private final int lanes;

    /** A split group's driver only adds its rows, and leaves. One that runs after all groups ends the data. */
    private final boolean ofGroup;

    private boolean addedAll;

    PartitionedOutput(
            OperatorContext context, OutputBuffer buffer, Partitioner partitioner, int lanes, boolean ofGroup) {
        super(context);
        this.buffer = buffer;
        this.partitioner = partitioner;
        this.lanes = lanes;
        this.ofGroup = ofGroup;
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return inputEnded() && !addedAll ? null : buffer.await(!addedAll);
    }

    @Override
    protected @Nullable Block nextOutput() {
        Block waiting = input();
        if (waiting != null && context.reserve(waiting.bytes())) {
            try (Block block = takeInput()) {
                partitioner.partition(block, lanes, (lane, rows) -> buffer.add(lane, rows.compact(pool)));
            }
            context.reportProgress();
        }
        if (inputEnded() && !addedAll && !ofGroup) {
            addedAll = true;
            buffer.producerFinished();
            context.reportProgress();
        }
        return null;
    }

    @Override
    public boolean isFinished() {
        return (ofGroup && inputEnded()) || buffer.isReleased();
    }

    @Override
    public long spillableBytes() {
        return buffer.spillableBytes() / context.driverCount();
    }

    @Override
    protected boolean spillStep() {
        return buffer.spill(context);
    }

    @Override
    protected void release() {}
}
