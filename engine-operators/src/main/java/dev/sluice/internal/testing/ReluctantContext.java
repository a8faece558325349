package dev.sluice.internal.testing;

import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import dev.sluice.operator.TaskContext;
import dev.sluice.spill.SpillFile;
import dev.sluice.type.RowType;
import java.util.function.BooleanSupplier;

/** A context that refuses some reservations, and lets the driver call again at once. */
final class ReluctantContext implements OperatorContext {
    private final OperatorContext context;
    private final BooleanSupplier refuses;

    ReluctantContext(OperatorContext context, BooleanSupplier refuses) {
        this.context = context;
        this.refuses = refuses;
    }

    @Override
    public boolean reserve(long bytes) {
        if (refuses.getAsBoolean()) {
            context.reportProgress();
            return false;
        }
        return context.reserve(bytes);
    }

    @Override
    public boolean tryReserve(long bytes) {
        return !refuses.getAsBoolean() && context.tryReserve(bytes);
    }

    @Override
    public TaskContext task() {
        return context.task();
    }

    @Override
    public MemoryPool memory() {
        return context.memory();
    }

    @Override
    public int driverIndex() {
        return context.driverIndex();
    }

    @Override
    public int driverCount() {
        return context.driverCount();
    }

    @Override
    public <T> T shared(Shared<T> handle) {
        return context.shared(handle);
    }

    @Override
    public SpillFile newSpillFile(RowType type) {
        return context.newSpillFile(type);
    }

    @Override
    public void reportProgress() {
        context.reportProgress();
    }

    @Override
    public void reportSplitRead() {
        context.reportSplitRead();
    }

    @Override
    public void count(String counter, long amount) {
        context.count(counter, amount);
    }
}
