package dev.sluice.task;

import dev.sluice.batch.Batch;
import java.util.concurrent.CompletableFuture;

/** The answer to {@link Task#poll}. It may be handed to another thread. */
public sealed interface Poll {
    /** The next rows, which the caller closes. */
    record Ready(Batch batch) implements Poll {}

    /** No driver can go on now. The future completes when any can, or when the task ends; poll again after it. */
    record Blocked(CompletableFuture<?> future) implements Poll {}

    /** The task finished, and there are no more rows. */
    record Done() implements Poll {}
}
