package dev.sluice.operator;

import java.time.ZoneId;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What plan nodes, operators, functions and tables may know of their task. Thread-safe; implemented by the engine. */
public interface TaskContext {
    /** The value of a parameter, which may be null; throws {@code MISSING_PARAMETER} if the task was given none. */
    @Nullable
    Object parameter(String name);

    /** What the host attached to the task under this class, if anything. */
    <T> @Nullable T attribute(Class<T> key);

    /** The zone in which the task turns instants into dates and times. */
    ZoneId timeZone();

    /** The most rows that an operator should put in one batch. */
    int batchRows();

    /** About the most bytes that an operator should put in one batch of more than one row. */
    long batchBytes();

    /** The least of the limits of the task's query, group and engine. Other tasks may be using much of it. */
    long memoryLimit();

    /** The engine's bounded executor for calls that block, which must never be made on a driver's thread. */
    Executor blockingExecutor();

    /** A signal for a condition that is read and changed under the monitor of {@code guard}. */
    Signal newSignal(Object guard);

    /**
     * Whether no more work is wanted: the task has ended, in any way, or the pipeline of the operator or scan that gave this
     * context was stopped, as by a limit downstream. It takes no lock.
     */
    boolean isCancelled();

    /**
     * A new future that completes when {@link #isCancelled} becomes true; at the task's end, before it closes any waiting
     * driver. To unsubscribe, cancel it.
     */
    CompletableFuture<?> whenCancelled();

    /**
     * Has the task cancel {@code request} if it is still open at {@link #whenCancelled}, and returns it. This is for a future
     * that no other task shares; the engine cancels none of a table's futures unless it is told so here.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling does not throw.
    default <T> CompletableFuture<T> cancelOnEnd(CompletableFuture<T> request) {
        CompletableFuture<?> ended = whenCancelled();
        ended.thenRun(() -> {
            if (!request.isDone()) {
                request.cancel(true);
            }
        });
        // Unsubscribes, without the stack trace that cancelling costs.
        request.whenComplete((value, failure) -> ended.complete(null));
        return request;
    }

    /**
     * Makes a call that waits, such as a synchronous read, from inside a call of an operator or a table. The driver counts
     * as off thread meanwhile, so a pause can complete and other drivers take its place. It costs a thread: prefer a
     * future. Suspensions nest, and on a thread that runs none of this task's drivers the call is simply made.
     *
     * <p>If the task is paused when the call ends, this returns after the resume or the task's end. Ending the task does not
     * interrupt the call, and completion waits for it: a call that may hang subscribes to {@link #whenCancelled}.
     *
     * @throws dev.sluice.error.SluiceException with {@code SOURCE_FAILED}, if the call throws a checked exception
     */
    <T extends @Nullable Object> T suspend(Callable<T> call);
}
