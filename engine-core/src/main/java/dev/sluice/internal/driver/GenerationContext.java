package dev.sluice.internal.driver;

import dev.sluice.internal.wait.Signals;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import java.time.ZoneId;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The task as one generation sees it: its signals are its own, so that the task does not collect them. Thread-safe. */
final class GenerationContext implements TaskContext {
    private final TaskContext task;
    private final Signals signals = new Signals();

    GenerationContext(TaskContext task) {
        this.task = task;
    }

    @Override
    public @Nullable Object parameter(String name) {
        return task.parameter(name);
    }

    @Override
    public <T> @Nullable T attribute(Class<T> key) {
        return task.attribute(key);
    }

    @Override
    public ZoneId timeZone() {
        return task.timeZone();
    }

    @Override
    public int batchRows() {
        return task.batchRows();
    }

    @Override
    public long batchBytes() {
        return task.batchBytes();
    }

    @Override
    public Executor blockingExecutor() {
        return task.blockingExecutor();
    }

    @Override
    public Signal newSignal(Object guard) {
        return signals.create(guard);
    }

    @Override
    public boolean isCancelled() {
        return task.isCancelled();
    }

    @Override
    public CompletableFuture<?> whenCancelled() {
        return task.whenCancelled();
    }

    @Override
    public <T extends @Nullable Object> T suspend(Callable<T> call) {
        return task.suspend(call);
    }

    void settleSignals() {
        signals.settle();
    }
}
