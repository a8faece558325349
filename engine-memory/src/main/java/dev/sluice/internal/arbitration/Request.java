package dev.sluice.internal.arbitration;

import dev.sluice.internal.memory.Headroom;
import dev.sluice.internal.memory.Pool;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A parked driver's wish for a reservation, or, with no bytes, for room to work in. It is settled once, with or without
 * the memory, and after that nothing is reserved for it. Either way the driver just tries again. Thread-safe.
 */
public final class Request {
    final Query query;
    final Pool pool;
    final long bytes;
    final long sinceNanos = System.nanoTime();

    private final CompletableFuture<Void> settled = new CompletableFuture<>();
    private volatile boolean open = true;

    /** The highest pool whose headroom it may use. Only rounds touch it. */
    private @Nullable Pool lender;

    Request(Query query, Pool pool, long bytes) {
        this.query = query;
        this.pool = pool;
        this.bytes = bytes;
    }

    public CompletableFuture<?> future() {
        return settled;
    }

    /** Settles the request without the memory, unless it already has it. */
    public void withdraw() {
        synchronized (this) {
            open = false;
        }
        settled.complete(null);
    }

    boolean isOpen() {
        return open;
    }

    /** Settles the request if it fits, and returns null; otherwise returns the pool that is in the way. */
    @Nullable
    Pool tryGrant() {
        return tryGrant(lender);
    }

    /** Lends it the headroom of {@code full}; returns whether that settled it or passed it on to a higher pool. */
    boolean borrowFrom(Pool full) {
        Pool next = tryGrant(full);
        boolean helped = next == null || (full != lender && !next.isWithin(full));
        lender = helped ? full : lender;
        return helped;
    }

    private @Nullable Pool tryGrant(@Nullable Pool lending) {
        synchronized (this) {
            if (!open) {
                return null;
            }
            Pool full = bytes == 0 ? pool.crowdedPool(Headroom.HALF) : pool.tryReserve(bytes, Headroom.WHOLE, lending);
            if (full != null) {
                return full;
            }
            open = false;
        }
        query.group.progressNanos = System.nanoTime();
        settled.complete(null);
        return null;
    }
}
