package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.INVALID_PLAN;
import static dev.sluice.error.ErrorCode.OPERATOR_FAILED;
import static dev.sluice.error.ErrorCode.REJECTED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.wait.EngineWork;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.plan.Commit;
import dev.sluice.task.TaskState;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@link Commit} of a task, if its plan has one. It stands in the funnel between the wish to finish and the outcome,
 * and again before completion. Thread-safe.
 */
final class TaskCommit {
    private static final Logger LOG = LoggerFactory.getLogger(TaskCommit.class);

    private record Registered(String node, Commit commit) {}

    private final Executor blockingExecutor;

    /** Written by the thread that compiles the plan. */
    private volatile @Nullable Registered registered;

    /** Written under the task lock. */
    private volatile boolean begun;

    TaskCommit(Executor blockingExecutor) {
        this.blockingExecutor = blockingExecutor;
    }

    void register(String node, Commit commit) {
        Registered first = registered;
        if (first != null) {
            throw new SluiceException(
                    INVALID_PLAN,
                    first.node + " already commits, and two commits cannot be made one. Give each a task of its own.");
        }
        registered = new Registered(node, commit);
    }

    /**
     * Returns whether the outcome of a running task is the commit's to decide, as it is from the first wish to finish on.
     * That wish starts the commit, which tells {@code verdict} its error or null, outside the lock.
     */
    boolean decides(TaskLock.Held held, TaskState wish, Consumer<@Nullable SluiceException> verdict) {
        Registered pending = registered;
        if (!begun && pending != null && wish == TaskState.FINISHED) {
            begun = true;
            held.afterUnlock(() -> offThread(
                    () -> verdict.accept(attempt(pending)),
                    refusal -> verdict.accept(new SluiceException(
                            REJECTED, "the blocking executor refused the commit of " + pending.node, refusal))));
        }
        return begun;
    }

    /** Discards what was not committed, and then runs {@code next}. */
    void cleanUp(TaskState outcome, Runnable next) {
        Registered pending = registered;
        if (pending == null || (begun && outcome == TaskState.FINISHED)) {
            next.run();
            return;
        }
        Runnable job = () -> {
            try {
                pending.commit.discard();
            } catch (Throwable e) {
                LOG.warn("Discarding the output of {} failed", pending.node, e);
            }
            next.run();
        };
        // Better to hold up this thread than to leave something behind.
        offThread(job, refusal -> job.run());
    }

    private static @Nullable SluiceException attempt(Registered pending) {
        try {
            pending.commit.commit();
            return null;
        } catch (Throwable e) {
            return Failures.at("the commit of " + pending.node, OPERATOR_FAILED, e);
        }
    }

    private void offThread(Runnable job, Consumer<Throwable> onRefusal) {
        try {
            blockingExecutor.execute(() -> {
                try (EngineWork ignored = EngineWork.enter()) {
                    job.run();
                }
            });
        } catch (RuntimeException | Error e) {
            onRefusal.accept(e);
        }
    }
}
