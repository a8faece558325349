package dev.sluice.internal.driver;

/** Why a driver left its loop. */
public enum StopReason {
    /** An operator waits for a future. */
    BLOCK,
    /** Its time slice is used up, or a yield or a pause was requested. */
    YIELD,
    /** Its last operator finished. */
    AT_END,
    /** Its task ended, or nobody wants its rows any more. */
    TERMINATE
}
