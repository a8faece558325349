package dev.sluice.internal.scheduler;

/** Finds threads for jobs. Thread-safe. */
public interface Scheduler {
    /** Queues a job. It never runs the job on this thread, and never waits. */
    void submit(Job job);
}
