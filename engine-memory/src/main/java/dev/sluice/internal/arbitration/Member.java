package dev.sluice.internal.arbitration;

import dev.sluice.error.SluiceException;
import org.jspecify.annotations.Nullable;

/** A task, as the arbitrator sees it. It is called with no lock held, and no method waits or throws. */
public interface Member {
    /** What may come of waiting for a task, from the most to the least. */
    enum Activity {
        /** It has ended, and its memory is on its way back. */
        ENDING,
        /** A driver runs or is about to. */
        RUNNING,
        /** It goes on when its host steps it or reads its results. */
        AWAITS_HOST,
        /** It waits for something else, or is paused. */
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
