package dev.sluice.internal.exchange;

import dev.sluice.internal.vector.Block;
import dev.sluice.operator.TaskContext;

/** The bytes that one exchange or output buffer may queue before its producers wait. A task attribute of this class sets it. */
public record ExchangeBudget(long bytes) {
    private static final ExchangeBudget DEFAULT = new ExchangeBudget(4 << 20);
    private static final int BLOCK_OVERHEAD = 512;

    public static ExchangeBudget of(TaskContext task) {
        ExchangeBudget chosen = task.attribute(ExchangeBudget.class);
        return chosen != null ? chosen : DEFAULT;
    }

    /** What a queued block counts for: more than its values, so that tiny blocks and those without columns count too. */
    public static long weigh(Block block) {
        return block.bytes() + BLOCK_OVERHEAD;
    }
}
