package dev.sluice.internal.task;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.driver.DriverRoster;
import dev.sluice.internal.split.SplitFeed;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.task.TaskState;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The one way for a task to end: finish, cancel, abort, failure and deadline all go through {@link #terminate}, and the
 * first of them wins. Under the task lock it only decides; whatever closes or wakes anything follows outside. Thread-safe.
 */
final class Funnel {
    private final TaskEnvironment environment;
    private final TaskLock lock;
    private final Lifecycle lifecycle;
    private final TaskCommit commit;
    private final SplitFeed splits;

    // Guarded by the lock.
    private @Nullable Run run;
    private OptionalLong endingSince = OptionalLong.empty();

    /** The parts that a task has only once it has started. */
    record Run(DriverRoster drivers, ResultBuffer results, boolean serial) {}

    Funnel(TaskEnvironment environment, Lifecycle lifecycle, TaskCommit commit, SplitFeed splits) {
        this.environment = environment;
        this.lock = environment.control().gate().lock();
        this.lifecycle = lifecycle;
        this.commit = commit;
        this.splits = splits;
    }

    /** Takes on the ending of these parts, and returns true, unless the task has already ended. */
    boolean begin(TaskLock.Held held, Run started) {
        boolean running = lifecycle.begin(held);
        run = running ? started : null;
        return running;
    }

    @Nullable
    Run run(TaskLock.Held held) {
        return run;
    }

    /** When the task was first asked to end, by {@link System#nanoTime}. A commit may have yet to decide how. */
    OptionalLong endingSince(TaskLock.Held held) {
        return endingSince;
    }

    void finish() {
        terminate(TaskState.FINISHED, null);
    }

    void fail(SluiceException error) {
        terminate(TaskState.FAILED, error);
    }

    /** Fails the task unless it has ended, and has {@code closer} do all that follows from that. */
    void expire(SluiceException error, Executor closer) {
        try (TaskLock.Held held = lock.acquire()) {
            if (lifecycle.isRunning()) {
                held.delegateEffects(closer);
                terminate(held, TaskState.FAILED, error);
            }
        }
    }

    void terminate(TaskState outcome, @Nullable SluiceException error) {
        try (TaskLock.Held held = lock.acquire()) {
            terminate(held, outcome, error);
        }
    }

    private void terminate(TaskLock.Held held, TaskState outcome, @Nullable SluiceException error) {
        if (endingSince.isEmpty()) {
            endingSince = OptionalLong.of(System.nanoTime());
        }
        if (!lifecycle.isRunning() || !commit.decides(held, outcome, this::committed)) {
            end(held, outcome, error);
        }
    }

    private void committed(@Nullable SluiceException error) {
        try (TaskLock.Held held = lock.acquire()) {
            end(held, error == null ? TaskState.FINISHED : TaskState.FAILED, error);
        }
    }

    private void end(TaskLock.Held held, TaskState outcome, @Nullable SluiceException error) {
        if (lifecycle.end(held, outcome, error)) {
            environment.control().terminate(held, outcome, error);
            if (run != null) {
                run.drivers().terminate(held);
                held.afterUnlock(run.results()::discard);
            }
            splits.terminate(held, error);
            held.afterUnlock(environment::settleSignals);
            held.afterUnlock(lifecycle::release);
        }
    }
}
