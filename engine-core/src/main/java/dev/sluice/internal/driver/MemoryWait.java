package dev.sluice.internal.driver;

import dev.sluice.internal.arbitration.Request;
import dev.sluice.internal.memory.Headroom;
import dev.sluice.internal.memory.Pool;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One driver's dealings with the arbitrator. It has at most one request, and only while it is parked on it. What it is
 * granted is kept until the operator's next turn, and never through another wait. The driver's thread.
 */
final class MemoryWait {
    private final TaskMemory memory;
    private @Nullable Request request;
    private @Nullable OperatorSlot grantee;

    MemoryWait(TaskMemory memory) {
        this.memory = memory;
    }

    /** Ends any wait, and returns what else to wait for before a slice: the query's start, or room to work in. */
    @Nullable
    CompletableFuture<?> beforeSlice(Pool pool) {
        boolean answered = withdraw();
        CompletableFuture<?> start = memory.arbitrator().awaitStart(memory.query());
        if (start != null || answered || memory.query().pool().crowdedPool(Headroom.HALF) == null) {
            return start;
        }
        return ask(pool, 0);
    }

    CompletableFuture<?> ask(OperatorSlot operator, long bytes) {
        releaseGrant();
        grantee = operator;
        operator.reservation().keep();
        return ask(operator.memory(), bytes);
    }

    /** The driver is about to wait; unless that is for its request, it has no use for a grant. */
    void beforeWait() {
        if (request == null) {
            releaseGrant();
        }
    }

    /** Returns whether there was a request. */
    boolean withdraw() {
        Request open = request;
        request = null;
        if (open != null) {
            open.withdraw();
        }
        return open != null;
    }

    void releaseGrant() {
        if (grantee != null) {
            grantee.reservation().drop();
            grantee = null;
        }
    }

    private CompletableFuture<?> ask(Pool pool, long bytes) {
        request = memory.arbitrator().request(memory.query(), pool, bytes);
        return request.future();
    }
}
