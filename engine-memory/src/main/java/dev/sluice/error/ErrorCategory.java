package dev.sluice.error;

/** Whose problem an error is, which decides whether to report, retry or page someone. Later releases may add more. */
public enum ErrorCategory {
    /** The plan, its data or the use of the API is at fault; a retry fails again. */
    USER,
    /** Memory, disk or threads ran out; a retry may succeed. */
    RESOURCE,
    /** The host ended the task. */
    CANCELED,
    /** A table or another task failed to deliver. */
    SOURCE,
    /** The engine or an extension broke its contract. */
    INTERNAL
}
