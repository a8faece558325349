package dev.sluice.task;

/** Where a task stands. It is {@link #RUNNING} from its creation, and changes once. */
public enum TaskState {
    /** It has not ended. It may be paused, or not yet started. */
    RUNNING,
    /** Every row was produced, and the results were read or closed. */
    FINISHED,
    /** The host cancelled or closed it. */
    CANCELED,
    /** The host ended it with a cause. */
    ABORTED,
    /** Something inside it went wrong, or its deadline passed. */
    FAILED
}
