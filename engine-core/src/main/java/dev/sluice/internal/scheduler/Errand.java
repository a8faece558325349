package dev.sluice.internal.scheduler;

import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Work that must happen soon and once, on another thread if there is any. It is offered to a scheduler and to an executor,
 * since either may be full of calls that hang, and the first to reach it does it. Thread-safe.
 */
public final class Errand implements Job {
    private final AtomicReference<@Nullable Runnable> work;

    private Errand(Runnable work) {
        this.work = new AtomicReference<>(work);
    }

    /** An executor for work that does not throw. */
    public static Executor onEither(Scheduler scheduler, Executor executor) {
        return work -> {
            Errand errand = new Errand(work);
            scheduler.submit(errand);
            try {
                executor.execute(errand::runSlice);
            } catch (RejectedExecutionException full) {
                // The scheduler runs or rejects it.
            }
        };
    }

    @Override
    public boolean runSlice() {
        Runnable claimed = work.getAndSet(null);
        if (claimed != null) {
            claimed.run();
        }
        return false;
    }

    @Override
    public long taskNanos() {
        return 0;
    }

    @Override
    public void reject(Throwable cause) {
        runSlice();
    }
}
