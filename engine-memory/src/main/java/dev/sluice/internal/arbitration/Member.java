package dev.sluice.internal.arbitration;

import dev.sluice.error.SluiceException;
import org.jspecify.annotations.Nullable;

/** A task, as the arbitrator sees it. It is called with no lock held, and no method waits or throws. */
public interface Member {
    /** A call that has lasted this long may be waiting for the very query that would wait for it. */
    long LONG_CALL_NANOS = 1_000_000_000;

    /** What may come of waiting for a task. */
    enum Activity {
        /** It has ended, and its memory is on its way back. */
        ENDING,
        /** It ended a while ago, and a call that has not returned keeps its memory. Failing it would free nothing. */
        STUCK,
        /** A driver runs or is about to. */
        RUNNING,
        /** It goes on when its host steps it, resumes it or reads its results, or when a long call returns. */
        AWAITS_HOST,
        /** It waits for something else. */
        IDLE
    }

    /** An operator with something to spill. {@code start} is followed by {@link Arbitrator#spilled}, or the task's end. */
    record Holder(long bytes, Runnable start) {}

    /** A task at one moment: how many of its drivers are spilling, and the largest holder among the others. */
    record Survey(Activity activity, int spills, @Nullable Holder largest) {}

    Survey survey();

    /** Fails the task, and leaves the closing to another thread. */
    void evict(SluiceException error);
}
