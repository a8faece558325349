package dev.sluice.internal.output;

/** Which destinations of an output buffer get a row. */
public enum Distribution {
    /** The one that its keys hash to. */
    PARTITIONED,
    /** All of them. */
    BROADCAST,
    /** Whichever asks first. */
    ARBITRARY
}
