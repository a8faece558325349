package dev.sluice.internal.operator;

import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Where the drivers of one pipeline meet, once. What each did before it arrived is visible to all who see the barrier
 * open. It holds no reference to a driver, and its waiters are woken if the task ends first. Thread-safe.
 */
public final class PeerBarrier {
    private final Signal opened;
    private int missing;

    public PeerBarrier(TaskContext task, int peers) {
        this.opened = task.newSignal(this);
        this.missing = peers;
    }

    /** Called once by each peer, outside any lock; returns true to the last. */
    public boolean arrive() {
        synchronized (this) {
            if (--missing > 0) {
                return false;
            }
        }
        opened.fire();
        return true;
    }

    /** The wait for the peers that are missing; null once all have arrived. */
    public synchronized @Nullable Blocked await(BlockingReason reason) {
        return missing == 0 ? null : Blocked.of(reason, opened.next());
    }
}
