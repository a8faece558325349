package dev.sluice.internal.output;

import dev.sluice.internal.memory.Pool;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One reader's place in an output buffer. The buffer's lock guards it. */
final class Destination {
    /** The numbered pages that are not yet acknowledged. */
    final ArrayDeque<PageStore.Page> pages = new ArrayDeque<>();

    /** The number of the first of {@link #pages}. */
    long acknowledged;

    /** The number after that of the last page sent. */
    long sent;

    boolean released;

    @Nullable
    Request waiting;

    /** A fetch that starts at the first unacknowledged page. Spilled pages are read into its memory, if it has any. */
    record Request(long maxBytes, boolean urgent, @Nullable Pool memory, CompletableFuture<Fetched> answer) {}
}
