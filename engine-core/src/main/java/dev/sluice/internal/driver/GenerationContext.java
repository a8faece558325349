package dev.sluice.internal.driver;

import dev.sluice.internal.wait.Audience;
import dev.sluice.internal.wait.Signals;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import java.time.ZoneId;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The task as one generation, or one of its pipelines, sees it. Signals are the generation's own, so that the task does not
 * collect them, and a pipeline that is stopped counts as cancelled. Thread-safe.
 */
final class GenerationContext implements TaskContext {
    private final TaskContext task;
    private final Signals signals;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private final Audience<Boolean> audience = new Audience<>(stopped);

    GenerationContext(TaskContext task, Signals signals) {
        this.task = task;
        this.signals = signals;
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
    public long memoryLimit() {
        return task.memoryLimit();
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
        return stopped.isDone() || task.isCancelled();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Completing does not throw.
    public CompletableFuture<?> whenCancelled() {
        CompletableFuture<?> cancelled = task.whenCancelled();
        CompletableFuture<?> stop = audience.copy();
        stop.thenRun(() -> cancelled.complete(null));
        cancelled.whenComplete((value, failure) -> stop.complete(null));
        return cancelled;
    }

    @Override
    public <T extends @Nullable Object> T suspend(Callable<T> call) {
        return task.suspend(call);
    }

    void stop() {
        stopped.complete(true);
    }
}
