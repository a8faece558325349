package dev.sluice.operator;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;

/** What an operator waits for. Immutable. */
public final class Blocked {
    private final BlockingReason reason;
    private final CompletableFuture<?> future;

    private Blocked(BlockingReason reason, CompletableFuture<?> future) {
        this.reason = requireNonNull(reason, "reason");
        this.future = requireNonNull(future, "future");
    }

    /** A wait until {@code future} completes, which any thread may make it do. */
    public static Blocked of(BlockingReason reason, CompletableFuture<?> future) {
        return new Blocked(reason, future);
    }

    /** The label under which stats count the wait. */
    public BlockingReason reason() {
        return reason;
    }

    /** Completes when the operator is worth asking again. */
    public CompletableFuture<?> future() {
        return future;
    }

    @Override
    public String toString() {
        return "blocked on " + reason;
    }
}
