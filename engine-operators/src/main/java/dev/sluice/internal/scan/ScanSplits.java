package dev.sluice.internal.scan;

import dev.sluice.connector.Split;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.SplitQueue;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Opens the splits of one scan, some of them early so that their I/O overlaps with reading. Thread-safe.
 *
 * <p>A split that was opened early belongs to no driver: whichever is free first reads it, so none idles while a slow peer
 * holds work. There is at most one for each driver. The table is called outside the monitor.
 */
final class ScanSplits implements AutoCloseable {
    private final Shared<SplitQueue> queue;
    private final Signal opened;

    // Guarded by this.
    private final Queue<SplitReader> preloaded = new ArrayDeque<>(2);
    private int preloading;

    /** A reader, or else what to wait for, or neither at the end of the splits. */
    record Next(@Nullable SplitReader reader, @Nullable Blocked blocked) {}

    ScanSplits(TaskContext task, Shared<SplitQueue> queue) {
        this.queue = queue;
        this.opened = task.newSignal(this);
    }

    /** Hands over a reader of the next split, if there is one now. */
    Next take(OperatorContext asker, Function<Split, SplitReader> opener) {
        Next early = takePreloaded();
        if (early != null) {
            return early;
        }
        SplitQueue.Next next = asker.shared(queue).take(asker);
        if (next.split() != null) {
            return new Next(opener.apply(next.split()), null);
        }
        // A peer may have taken the last split to preload it since the first look.
        early = takePreloaded();
        return early != null ? early : new Next(null, next.blocked());
    }

    /** Opens one more split, if one is queued and there is room for it. */
    void preload(OperatorContext asker, Function<Split, SplitReader> opener) {
        synchronized (this) {
            if (preloaded.size() + preloading >= asker.driverCount()) {
                return;
            }
            preloading++;
        }
        SplitReader reader = null;
        try {
            Split split = asker.shared(queue).take(asker).split();
            if (split != null) {
                reader = opener.apply(split);
                asker.count("preloadedSplits", 1);
                reader.warmUp();
            }
        } finally {
            synchronized (this) {
                preloading--;
                if (reader != null) {
                    preloaded.add(reader);
                }
            }
            opened.fire();
        }
    }

    /** Closes every source, even if one throws. */
    @Override
    public void close() {
        RuntimeException failure = null;
        for (SplitReader reader : preloaded) {
            try {
                reader.close();
            } catch (RuntimeException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private synchronized @Nullable Next takePreloaded() {
        if (!preloaded.isEmpty()) {
            return new Next(preloaded.remove(), null);
        }
        return preloading > 0 ? new Next(null, Blocked.of(BlockingReason.SPLIT, opened.next())) : null;
    }
}
