package dev.sluice.operator;

/** What a driver waits for. The engine treats all alike; they label stats. Later releases may add more. */
public enum BlockingReason {
    /** A split to read. */
    SPLIT,
    /** A table's I/O. */
    SOURCE,
    /** Rows from another pipeline or task. */
    PRODUCER,
    /** Room in the buffer that it writes to. */
    CONSUMER,
    /** The build side of a join. */
    JOIN_BUILD,
    /** The other drivers of its pipeline. */
    PEERS,
    /** A reservation. */
    MEMORY,
    /** Anything else. */
    OTHER
}
