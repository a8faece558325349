package dev.sluice.internal.exchange;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.task.QueueShare;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Footprint;
import dev.sluice.operator.TaskContext;

/** The bytes that one exchange or output buffer may queue before its producers wait. A task attribute of this class sets it. */
public record ExchangeBudget(long bytes) {
    private static final int BLOCK_OVERHEAD = 512;

    public static ExchangeBudget of(TaskContext task) {
        ExchangeBudget chosen = task.attribute(ExchangeBudget.class);
        return chosen != null
                ? chosen
                : new ExchangeBudget(
                        requireNonNull(task.attribute(QueueShare.class)).bytes());
    }

    /** What a queued block counts for: more than its values, so that tiny blocks and those without columns count too. */
    public static long weigh(Block block) {
        return Footprint.queued(block) + BLOCK_OVERHEAD;
    }
}
