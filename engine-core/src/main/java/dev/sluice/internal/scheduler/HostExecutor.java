package dev.sluice.internal.scheduler;

import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The host's executor, which the engine cannot shut down, with a count of the engine's jobs on it. Thread-safe. */
public final class HostExecutor implements Executor {
    private final Executor host;

    // Guarded by this.
    private int jobs;

    public HostExecutor(Executor host) {
        this.host = host;
    }

    @Override
    public void execute(Runnable job) {
        // An executor that runs a job on this thread also throws what the job does.
        AtomicBoolean ended = new AtomicBoolean();
        begin();
        try {
            host.execute(() -> {
                try {
                    job.run();
                } finally {
                    end(ended);
                }
            });
        } catch (RuntimeException | Error e) {
            end(ended);
            throw e;
        }
    }

    /** Waits until every job has ended, or the time is up. An interrupt ends the wait, and stays set. */
    public synchronized void awaitJobs(long time, TimeUnit unit) {
        long deadline = System.nanoTime() + unit.toNanos(time);
        try {
            for (long left = unit.toNanos(time); jobs > 0 && left > 0; left = deadline - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void begin() {
        jobs++;
    }

    private synchronized void end(AtomicBoolean ended) {
        if (!ended.getAndSet(true) && --jobs == 0) {
            notifyAll();
        }
    }
}
