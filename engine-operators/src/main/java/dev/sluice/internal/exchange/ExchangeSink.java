package dev.sluice.internal.exchange;

import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/**
 * A producer's end of a local exchange. It holds no row back to fill a batch, since its source may never give another
 * and a limit downstream may be waiting for just that row.
 *
 * <p>When memory is short it waits for its consumers, who free what is queued, and not for the engine.
 */
final class ExchangeSink extends BlockOperator {
    private final ExchangeQueues queues;
    private final Partitioner partitioner;
    private boolean finished;

    ExchangeSink(OperatorContext context, ExchangeQueues queues, Partitioner partitioner) {
        super(context);
        this.queues = queues;
        this.partitioner = partitioner;
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return inputEnded() ? null : queues.awaitRoom();
    }

    @Override
    protected @Nullable Block nextOutput() {
        Block waiting = input();
        if (waiting != null && mayCopy(waiting)) {
            boolean plentiful = context.tryReserve(waiting.bytes());
            try (Block block = takeInput()) {
                partitioner.partition(
                        block, queues.consumers(), (consumer, rows) -> queues.add(consumer, rows.compact(pool)));
            }
            if (!plentiful) {
                queues.squeeze();
            }
            context.reportProgress();
        }
        if (inputEnded() && !finished) {
            finished = true;
            queues.producerFinished();
            context.reportProgress();
        }
        return null;
    }

    @Override
    public boolean isFinished() {
        return finished || queues.isAbandoned();
    }

    @Override
    protected void release() {}

    /** A batch of the usual size is what a driver's headroom is for. */
    private boolean mayCopy(Block block) {
        return block.bytes() <= context.task().batchBytes() || context.reserve(block.bytes());
    }
}
