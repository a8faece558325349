package dev.sluice.internal.exchange;

import dev.sluice.internal.operator.SourceOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A consumer's end of a local exchange. It joins small blocks that are already queued, and never waits for more. */
final class ExchangeSource extends SourceOperator {
    private final ExchangeQueues queues;
    private final int consumer;

    ExchangeSource(OperatorContext context, ExchangeQueues queues) {
        super(context);
        this.queues = queues;
        this.consumer = context.driverIndex();
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return queues.awaitBlock(consumer);
    }

    @Override
    protected @Nullable Block nextOutput() {
        // Joining only up to half a batch spares the halves that two consumers get a second copy.
        List<Block> blocks = queues.take(
                consumer, context.task().batchRows() / 2, context.task().batchBytes());
        return switch (blocks.size()) {
            case 0 -> null;
            case 1 -> blocks.get(0);
            default -> coalesce(blocks);
        };
    }

    @Override
    public boolean isFinished() {
        return queues.isDrained(consumer);
    }

    @Override
    protected void release() {
        queues.consumerLeft(consumer);
    }

    private Block coalesce(List<Block> blocks) {
        try {
            return Blocks.join(pool, blocks);
        } finally {
            blocks.forEach(Block::close);
        }
    }
}
