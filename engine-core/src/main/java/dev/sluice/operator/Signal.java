package dev.sluice.operator;

import java.util.concurrent.CompletableFuture;

/**
 * A condition variable for drivers, which wait on futures and hold no thread. It belongs to a task: when that ends,
 * every future that it gave out completes, and later ones come completed.
 *
 * <p>A waiter tests its condition and calls {@link #next} while it holds the signal's guard. A writer changes the state
 * under the guard, and calls {@link #fire} after leaving it. No wake-up can then be lost, and no continuation runs under
 * a lock. Both rules are asserted. Thread-safe; implemented by the engine.
 */
public interface Signal {
    /** A future that the next {@link #fire} completes. Waiters share it. */
    CompletableFuture<Void> next();

    /** Wakes every waiter. Cheap when there is none. */
    void fire();
}
