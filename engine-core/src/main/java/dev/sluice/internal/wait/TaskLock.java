package dev.sluice.internal.wait;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one lock that guards a task's control state.
 *
 * <p>No operator, callback or continuation runs while it is held: completing a future runs its continuations on the spot,
 * and they would re-enter and see a half-made change. Code under the lock only decides, and hands each effect to {@link
 * Held#afterUnlock}.
 */
public final class TaskLock {
    private static final Logger LOG = LoggerFactory.getLogger(TaskLock.class);

    private final ReentrantLock lock = new ReentrantLock();
    private final Held held = new Held();

    @SuppressWarnings("LockNotBeforeTry") // The caller's try-with-resources unlocks.
    public Held acquire() {
        assert !lock.isHeldByCurrentThread() : "an effect ran under the task lock";
        lock.lock();
        return held;
    }

    /** Proof that the lock is held: a method that takes one must be called under it. */
    public final class Held implements AutoCloseable {
        private @Nullable List<Runnable> effects;
        private @Nullable Executor delegate;

        private Held() {}

        /** Runs {@code effect} on this thread once the lock is released, after those given earlier. */
        public void afterUnlock(Runnable effect) {
            assert lock.isHeldByCurrentThread();
            if (effects == null) {
                effects = new ArrayList<>(4);
            }
            effects.add(effect);
        }

        /** Has {@code executor} run this holder's effects, for a thread that may decide but has no time to act. */
        public void delegateEffects(Executor executor) {
            delegate = executor;
        }

        @Override
        public void close() {
            List<Runnable> due = effects;
            Executor executor = delegate;
            effects = null;
            delegate = null;
            lock.unlock();
            if (due == null) {
                return;
            }
            if (executor == null) {
                runAll(due);
            } else {
                executor.execute(() -> runAll(due));
            }
        }
    }

    private static void runAll(List<Runnable> effects) {
        try (EngineWork ignored = EngineWork.enter()) {
            for (Runnable effect : effects) {
                try {
                    effect.run();
                } catch (RuntimeException | Error e) {
                    // The rest must still run, or the task would never complete.
                    LOG.error("A step of a task's control failed", e);
                }
            }
        }
    }
}
