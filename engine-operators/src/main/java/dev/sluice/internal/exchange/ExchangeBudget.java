package dev.sluice.internal.exchange;

import dev.sluice.operator.TaskContext;

/** The bytes that one local exchange may queue before its producers wait. A task attribute of this class sets it. */
public record ExchangeBudget(long bytes) {
    private static final ExchangeBudget DEFAULT = new ExchangeBudget(4 << 20);

    static ExchangeBudget of(TaskContext task) {
        ExchangeBudget chosen = task.attribute(ExchangeBudget.class);
        return chosen != null ? chosen : DEFAULT;
    }
}
