package dev.sluice.operator;

import static dev.sluice.error.ErrorCode.PROTOCOL_VIOLATION;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import org.jspecify.annotations.Nullable;

/**
 * One step of a pipeline. An operator is passive: its driver makes every call, from one thread at a time, and no
 * operator calls another.
 *
 * <p>No call may wait, and each does a bounded amount of work, about a batch's worth: that is what lets a task stop,
 * yield and pause promptly. The first operator of a pipeline gets no input. The last gives no output, but its {@link
 * #getOutput} is called like any other's, and is where it can do its work.
 */
public interface Operator extends AutoCloseable {
    /** Called once, on the driver's first run. A constructor allocates nothing, so that this can. */
    default void initialize() {}

    /**
     * What the operator waits for, or null if it can go on. The driver leaves its thread until the future completes and
     * then asks again, so a wake-up that comes too early is harmless. A future that fails, fails the task.
     */
    default @Nullable Blocked isBlocked() {
        return null;
    }

    /** Whether the operator is ready for {@link #addInput} or {@link #noMoreInput}. */
    default boolean needsInput() {
        return false;
    }

    /** Takes over a batch of at least one row, even if it throws. */
    default void addInput(Batch batch) {
        batch.close();
        throw new SluiceException(PROTOCOL_VIOLATION, "the operator asked for input, and does not override addInput");
    }

    /** Called at most once, after the last input. */
    default void noMoreInput() {}

    /**
     * Hands over a batch of at least one row, or returns null if there is none now. A call that did work and has nothing
     * to show for it says so through {@link OperatorContext#reportProgress}.
     */
    @Nullable
    Batch getOutput();

    /** Whether there will be no more output. If that is so before the input ends, all that is upstream is stopped. */
    boolean isFinished();

    /**
     * About how many bytes {@link #spill} would free now. Unlike the other methods it is called from any thread at any time,
     * so return a volatile field. A stale answer is harmless.
     */
    default long spillableBytes() {
        return 0;
    }

    /**
     * Does a bounded step of moving state to {@linkplain OperatorContext#newSpillFile disk}, and returns whether there is
     * more to do. Once it has returned true, nothing but this and {@link #close} is called until it returns false.
     *
     * <p>It may come between any two calls after {@link #initialize}: while the operator is blocked, in the middle of its
     * output, and when there is nothing to spill. It cannot wait for memory or for another driver, so it works in about
     * a batch's worth beside what it frees.
     */
    default boolean spill() {
        return false;
    }

    /** Frees what the operator holds. Called exactly once, however the task ends, even if it was never initialized. */
    @Override
    default void close() {}
}
