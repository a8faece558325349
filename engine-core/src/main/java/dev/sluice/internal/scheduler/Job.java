package dev.sluice.internal.scheduler;

/** What a scheduler runs. A job is its own queue entry, and is in at most one queue at a time. */
public interface Job {
    /** How long a job keeps its thread before it lets others run. */
    long SLICE_NANOS = 1_000_000;

    /** Runs for at most about one slice, and returns whether to be queued again. It does not throw. */
    boolean runSlice();

    /** The time on a thread that this job's task has had so far. */
    long taskNanos();

    /** Called in place of a run, when there will be no thread for it. */
    void reject(Throwable cause);
}
