package dev.sluice.internal.task;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.driver.DriverGate;
import dev.sluice.internal.driver.RequestContext;
import dev.sluice.internal.driver.Suspension;
import dev.sluice.internal.driver.TaskMemory;
import dev.sluice.internal.driver.TaskTag;
import dev.sluice.internal.wait.Audience;
import dev.sluice.internal.wait.EngineWork;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.internal.wait.WaitingRoom;
import dev.sluice.task.TaskState;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Pauses a task's drivers, and tells whoever asked that the task has ended. Made by the task's maker. Thread-safe. */
final class TaskControl {
    private static final Logger LOG = LoggerFactory.getLogger(TaskControl.class);

    private final RequestContext requestContext = RequestContext.ofThisThread();
    private final DriverGate gate;
    private final CompletableFuture<TaskState> outcome = new CompletableFuture<>();
    private final Audience<TaskState> audience = new Audience<>(outcome);
    private volatile @Nullable SluiceException error;

    TaskControl(TaskTag tag, WaitingRoom waitingRoom, TaskMemory memory) {
        this.gate = new DriverGate(tag, waitingRoom, requestContext, memory);
    }

    DriverGate gate() {
        return gate;
    }

    Executor inRequestContext(Executor executor) {
        return requestContext.on(executor);
    }

    CompletableFuture<Boolean> pause() {
        try (TaskLock.Held held = gate.lock().acquire()) {
            return gate.pause(held);
        }
    }

    void resume() {
        try (TaskLock.Held held = gate.lock().acquire()) {
            gate.resume(held);
        }
    }

    void requestYield() {
        try (TaskLock.Held held = gate.lock().acquire()) {
            gate.requestYield(held);
        }
    }

    <T extends @Nullable Object> T suspend(Callable<T> call) {
        return Suspension.around(gate, Objects.requireNonNull(call, "call"));
    }

    boolean hasEnded() {
        return gate.isTerminated();
    }

    CompletableFuture<TaskState> whenEnded() {
        return audience.copy();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // What the listener throws is logged.
    void onError(Consumer<SluiceException> listener) {
        Objects.requireNonNull(listener, "listener");
        whenEnded().thenAccept(state -> {
            if (state == TaskState.FAILED || state == TaskState.ABORTED) {
                tell(listener, Objects.requireNonNull(error));
            }
        });
    }

    /** Calls one of the host's listeners, which can neither fail the task nor wait for it by closing it. */
    <T> void tell(Consumer<T> listener, T news) {
        try (EngineWork ignored = EngineWork.enter()) {
            requestContext.run(() -> listener.accept(news));
        } catch (Throwable e) {
            LOG.warn("A listener of task {} failed", gate.tag().id(), e);
        }
    }

    /** The funnel's first step, so that tables stop their requests before anything else is waited for or closed. */
    void terminate(TaskLock.Held held, TaskState state, @Nullable SluiceException cause) {
        error = cause;
        gate.terminate(held);
        held.afterUnlock(() -> requestContext.run(() -> outcome.complete(state)));
    }
}
