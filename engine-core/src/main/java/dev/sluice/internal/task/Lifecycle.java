package dev.sluice.internal.task;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.wait.Audience;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.task.TaskState;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A task's outcome, and the count of what must end before it is complete. Thread-safe.
 *
 * <p>The first outcome wins. Completion comes later, when the terminator and the drivers have each let go.
 */
final class Lifecycle {
    private static final int MAX_SUPPRESSED = 16;

    private final TaskCommit commit;
    private final Runnable returnMemory;
    private final Runnable announce;
    private final CompletableFuture<TaskState> completion = new CompletableFuture<>();
    private final Audience<TaskState> audience = new Audience<>(completion);

    /** Starts at one, which the terminator releases. */
    private final AtomicInteger holds = new AtomicInteger(1);

    // Written under the task lock, the error first.
    private volatile @Nullable SluiceException error;
    private volatile TaskState state = TaskState.RUNNING;
    private long startNanos;
    private boolean begun;

    /** Fixed just before the task is announced. */
    private volatile @Nullable Duration finalWallTime;

    Lifecycle(TaskCommit commit, Runnable returnMemory, Runnable announce) {
        this.commit = commit;
        this.returnMemory = returnMemory;
        this.announce = announce;
    }

    /** Takes a hold for the drivers, unless the task has already ended. */
    boolean begin(TaskLock.Held held) {
        if (isRunning()) {
            begun = true;
            startNanos = System.nanoTime();
            holds.incrementAndGet();
        }
        return begun;
    }

    /** Returns whether this outcome is the first. A later failure is kept beside the first error. */
    boolean end(TaskLock.Held held, TaskState outcome, @Nullable SluiceException cause) {
        if (isRunning()) {
            error = cause;
            state = outcome;
            return true;
        }
        SluiceException first = error;
        if (outcome == TaskState.FAILED && first != null && first.getSuppressed().length < MAX_SUPPRESSED) {
            first.addSuppressed(cause);
        }
        return false;
    }

    void release() {
        if (holds.decrementAndGet() == 0) {
            commit.cleanUp(state, this::complete);
        }
    }

    private void complete() {
        try {
            returnMemory.run();
            finalWallTime = timeSinceStart();
            announce.run();
        } finally {
            completion.complete(state);
        }
    }

    boolean isRunning() {
        return state == TaskState.RUNNING;
    }

    TaskState state() {
        return state;
    }

    @Nullable
    SluiceException error() {
        return error;
    }

    /** The engine's own future; users get copies. */
    CompletableFuture<TaskState> completion() {
        return completion;
    }

    CompletableFuture<TaskState> copyOfCompletion() {
        return audience.copy();
    }

    Duration wallTime(TaskLock.Held held) {
        Duration fixed = finalWallTime;
        return fixed != null ? fixed : timeSinceStart();
    }

    long startNanos(TaskLock.Held held) {
        return startNanos;
    }

    private Duration timeSinceStart() {
        return begun ? Duration.ofNanos(System.nanoTime() - startNanos) : Duration.ZERO;
    }
}
