package dev.sluice.operator;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A wait: a label for the stats, and a future that completes when it is worth asking again. */
public record Blocked(BlockingReason reason, CompletableFuture<?> future) {
    public Blocked {
        Objects.requireNonNull(reason, "reason");
        Objects.requireNonNull(future, "future");
    }
}
