package dev.sluice.internal.driver;

import dev.sluice.internal.memory.Headroom;
import dev.sluice.internal.memory.Pool;

/**
 * The memory that one operator has set aside, or wants to. What it reserves itself lasts for one call; what the arbitrator
 * grants it lasts through its next {@code getOutput}. The driver's thread.
 */
final class Reservation {
    private final Pool pool;
    private boolean held;
    private boolean kept;

    /** The last reservation that was refused, until the driver waits for it. */
    private long wantedBytes;

    /** The grant that the present call began with. */
    private long grantedBytes;

    Reservation(Pool pool) {
        this.pool = pool;
    }

    boolean reserve(long bytes) {
        boolean granted = tryReserve(bytes);
        // What this call has allocated came out of its grant, and will again, so the same grant would never be enough.
        long drawn = !granted && bytes <= grantedBytes ? Math.max(0, grantedBytes - pool.reservedBytes()) : 0;
        wantedBytes = granted ? 0 : bytes + drawn;
        return granted;
    }

    boolean tryReserve(long bytes) {
        held = true;
        return pool.tryReserve(bytes, Headroom.WHOLE) == null;
    }

    /** The bytes that were refused since this was last asked, or 0. */
    long takeWantedBytes() {
        long bytes = wantedBytes;
        wantedBytes = 0;
        return bytes;
    }

    /** Keeps what the arbitrator reserves until {@link #drop}. */
    void keep() {
        held = true;
        kept = true;
    }

    void beforeOutput() {
        grantedBytes = kept ? pool.reservedBytes() : 0;
    }

    /** Gives back what a call did not use, unless it is a grant. */
    void afterCall() {
        if (held && !kept) {
            held = false;
            pool.releaseReservation();
        }
    }

    /** Gives back what is unused, even of a grant. */
    void drop() {
        grantedBytes = 0;
        kept = false;
        afterCall();
    }
}
