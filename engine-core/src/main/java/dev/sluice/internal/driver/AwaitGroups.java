package dev.sluice.internal.driver;

import dev.sluice.batch.Batch;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.Operator;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A source of no rows, which finishes when no split group runs or will run. The driver's thread. */
public final class AwaitGroups implements Operator {
    private final CompletableFuture<?> groupsEnded;

    public AwaitGroups(CompletableFuture<?> groupsEnded) {
        this.groupsEnded = groupsEnded;
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return groupsEnded.isDone() ? null : Blocked.of(BlockingReason.SPLIT, groupsEnded);
    }

    @Override
    public @Nullable Batch getOutput() {
        return null;
    }

    @Override
    public boolean isFinished() {
        return groupsEnded.isDone();
    }
}
