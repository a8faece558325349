package dev.sluice.internal.join;

import dev.sluice.internal.join.table.Job;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Shares out work that comes in stages. Drivers take the jobs of a stage as they come free, and whoever ends its last
 * job starts the next stage, so none waits for a peer that has no thread. Thread-safe.
 */
final class JobBoard {
    private final Signal changed;

    // Guarded by this.
    private final Queue<Job> waiting = new ArrayDeque<>();
    private int unfinished;
    private Runnable afterStage = () -> {};
    private boolean ended;

    JobBoard(TaskContext task) {
        this.changed = task.newSignal(this);
    }

    /** Starts a stage. {@code afterwards} runs outside any lock, and either posts another or calls {@link #end}. */
    void post(List<Job> jobs, Runnable afterwards) {
        if (jobs.isEmpty()) {
            afterwards.run();
            return;
        }
        synchronized (this) {
            waiting.addAll(jobs);
            unfinished = jobs.size();
            afterStage = afterwards;
        }
        changed.fire();
    }

    synchronized @Nullable Job take() {
        return waiting.poll();
    }

    /** Says that a job which was taken is done. */
    void finishJob() {
        Runnable afterwards;
        synchronized (this) {
            if (--unfinished > 0) {
                return;
            }
            afterwards = afterStage;
        }
        afterwards.run();
    }

    void end() {
        synchronized (this) {
            ended = true;
        }
        changed.fire();
    }

    synchronized boolean hasEnded() {
        return ended;
    }

    /** The wait of a driver without a job; null if there is one to take, or never will be. */
    synchronized @Nullable Blocked await() {
        return ended || !waiting.isEmpty() ? null : Blocked.of(BlockingReason.PEERS, changed.next());
    }
}
