package dev.sluice.internal.split;

import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.internal.check.Failures;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.SplitQueue;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The splits that a table lists, requested when a driver finds none left. Thread-safe.
 *
 * <p>One request is open at a time. The table is called outside the monitor and only by drivers, which wait on the
 * request itself, so an answer that comes after the task has ended reaches nothing.
 */
public final class ListedSplits implements SplitQueue, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ListedSplits.class);

    private final Function<OperatorContext, SplitSource> lister;
    private final Signal requested;

    // Guarded by this.
    private final Queue<Split> splits = new ArrayDeque<>(1);
    private @Nullable CompletableFuture<List<Split>> request;
    private boolean requesting;
    private boolean ended;
    private long listedCount;

    /** Set by the one driver that is requesting. */
    private volatile @Nullable SplitSource source;

    private volatile boolean closed;

    public ListedSplits(Function<OperatorContext, SplitSource> lister, TaskContext task) {
        this.lister = lister;
        this.requested = task.newSignal(this);
    }

    @Override
    public Next take(OperatorContext asker) {
        try {
            Next next = takeOrClaimRequest();
            while (next == null) {
                request(asker);
                next = takeOrClaimRequest();
            }
            return next;
        } catch (Exception e) { // Checked ones too, which code in Scala or Kotlin throws undeclared.
            throw Failures.at("listing the table's splits", SOURCE_FAILED, e);
        }
    }

    /** How many splits there are in all: exact once the listing has ended, and 0 once no more are wanted. */
    public OptionalLong expectedCount() {
        synchronized (this) {
            if (closed || ended) {
                return OptionalLong.of(closed ? 0 : listedCount);
            }
        }
        SplitSource listing = source;
        try {
            return listing == null ? OptionalLong.empty() : Objects.requireNonNull(listing.estimatedCount());
        } catch (Throwable e) {
            // Whoever asks may be watching every task of the engine, and has no use for one table's fault.
            LOG.warn("A table failed to estimate its splits", e);
            return OptionalLong.empty();
        }
    }

    @Override
    public void close() {
        closed = true;
        try {
            if (source != null) {
                source.close();
            }
        } finally {
            // Looked at once the source is closed, since what it lists after that is its own to give back.
            if (request != null && request.isDone() && !request.isCompletedExceptionally()) {
                splits.addAll(request.join());
            }
            UnreadSplits.discard(splits);
        }
    }

    /** Null tells the caller to make the next request. */
    private synchronized @Nullable Next takeOrClaimRequest() {
        if (request != null && request.isDone()) {
            List<Split> listed = request.join();
            request = null;
            ended = listed.isEmpty();
            listedCount += listed.size();
            splits.addAll(listed);
        }
        Split split = splits.poll();
        if (split != null) {
            return NextSplit.ready(split);
        }
        if (ended) {
            return NextSplit.ENDED;
        }
        if (request != null || requesting) {
            return NextSplit.after(request != null ? request : requested.next());
        }
        requesting = true;
        return null;
    }

    /** If this throws, the task fails, and that wakes whoever waits for the request. */
    private void request(OperatorContext asker) {
        if (source == null) {
            source = lister.apply(asker);
        }
        CompletableFuture<List<Split>> made = Objects.requireNonNull(source.next(), "SplitSource.next returned null");
        synchronized (this) {
            request = made;
            requesting = false;
        }
        requested.fire();
    }
}
