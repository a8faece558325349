package dev.sluice.internal.memory;

/**
 * How much of the top of a limit a charge leaves free. Operators' state stays below the headroom, so that what cannot wait
 * for memory, such as a batch or a spill's buffer, finds room there.
 */
public enum Headroom {
    /** For state. */
    WHOLE,
    /** For a driver that is about to run. */
    HALF,
    /** For allocations. */
    NONE;

    private static final long AMPLE = 256 << 20;

    /** The most that a pool with this limit may be charged. */
    long ceiling(long limit) {
        long headroom = Math.max(Math.min(limit / 4, AMPLE), limit / 16);
        return switch (this) {
            case WHOLE -> limit - headroom;
            case HALF -> limit - headroom / 2;
            case NONE -> limit;
        };
    }
}
