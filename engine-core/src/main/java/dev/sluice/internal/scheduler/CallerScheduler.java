package dev.sluice.internal.scheduler;

import dev.sluice.internal.wait.Signals;
import dev.sluice.operator.Signal;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/**
 * A scheduler with no threads: jobs run in turn when someone steps it. A serial task's reader does, and so can a test.
 * Thread-safe.
 */
public final class CallerScheduler implements Scheduler {
    private final Queue<Job> ready = new ArrayDeque<>(4);
    private final Signal submitted = new Signals().create(this);

    @Override
    public void submit(Job job) {
        synchronized (this) {
            ready.add(job);
        }
        submitted.fire();
    }

    /** Runs one slice of the job that has waited longest; returns false if there is none. */
    public boolean step() {
        Job job;
        synchronized (this) {
            job = ready.poll();
        }
        if (job == null) {
            return false;
        }
        if (job.runSlice()) {
            submit(job);
        }
        return true;
    }

    /** Completes when there is a job to step. */
    public synchronized CompletableFuture<Void> whenReady() {
        return ready.isEmpty() ? submitted.next() : CompletableFuture.completedFuture(null);
    }
}
