package dev.sluice.internal.scheduler;

/** Finds threads for jobs. Thread-safe. */
public interface Scheduler {
    /** Queues a job. It never runs the job on this thread, and never waits. */
    void submit(Job job);

    /** The job on this thread is about to wait with its stack intact, so another may take its place. */
    default void jobWaits() {}

    /** Follows {@link #jobWaits}, on the same thread. */
    default void jobGoesOn() {}
}
