package dev.sluice.task;

/** Where one of a task's drivers stands. Later releases may add more. */
public enum DriverState {
    /** Made, and not yet started. */
    CREATED,
    /** Ready, and waiting for a thread. */
    ENQUEUED,
    /** Running its operators. */
    ON_THREAD,
    /** Waiting for a future, with no thread. */
    BLOCKED,
    /** Waiting inside an operator's call, on a thread that the pool has been told to do without. */
    SUSPENDED,
    /** Ready, and waiting for {@link Task#resume}. */
    PAUSED,
    /** Closed, or being closed. */
    TERMINATED
}
