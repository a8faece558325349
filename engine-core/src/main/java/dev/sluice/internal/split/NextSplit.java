package dev.sluice.internal.split;

import dev.sluice.connector.Split;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.plan.SplitQueue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a queue of splits answers. */
record NextSplit(@Nullable Split split, @Nullable Blocked blocked) implements SplitQueue.Next {
    static final NextSplit ENDED = new NextSplit(null, null);

    static NextSplit ready(Split split) {
        return new NextSplit(split, null);
    }

    static NextSplit after(CompletableFuture<?> change) {
        return new NextSplit(null, Blocked.of(BlockingReason.SPLIT, change));
    }
}
