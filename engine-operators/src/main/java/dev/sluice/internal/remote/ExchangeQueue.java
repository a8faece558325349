package dev.sluice.internal.remote;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.exchange.PageRequest;
import dev.sluice.exchange.Pages;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.exchange.BlockStreams;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Signal;
import dev.sluice.type.RowType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The pages that a task has fetched and not yet read, and the choice of what to fetch next. It calls no transport.
 * Thread-safe.
 *
 * <p>A source is first asked only for the size of its next page, which may take any time and holds no room. Pages are
 * asked for once there is room for them, or when nothing else is held, so silent sources starve no others and only a lone
 * page ever passes the budget. All sources feed one stream, unless they are to be merged: then each is a stream with its
 * own share of the budget.
 */
public final class ExchangeQueue {
    /** One fetch takes at most this fraction of a budget, so that several can be under way. */
    private static final int FETCHES_PER_BUDGET = 4;

    private final RowType type;
    private final long budget;
    private final boolean merging;
    private final Signal changed;

    // Guarded by this, as are sources and inboxes.
    private final Map<RemoteSplit, Source> sources = new HashMap<>();
    private final List<Inbox> inboxes = new ArrayList<>();
    private boolean noMoreSources;
    private boolean closed;
    private @Nullable SluiceException failure;

    /** The sources that have more pages and no fetch under way, longest idle first. */
    private final ArrayDeque<Source> idle = new ArrayDeque<>();

    /** A request that is under way until it is given to {@link #arrived}. */
    public record Fetch(RemoteSplit split, PageRequest request) {}

    public ExchangeQueue(RowType type, long budget, boolean merging, Function<Object, Signal> newSignal) {
        this.type = type;
        this.budget = budget;
        this.merging = merging;
        this.changed = newSignal.apply(this);
        if (!merging) {
            inboxes.add(new Inbox());
        }
    }

    /** Called before {@link #close}. The caller then owes a call of {@link #startFetches}. */
    public synchronized void addSource(RemoteSplit split) {
        if (sources.containsKey(split)) {
            throw new SluiceException(INVALID_ARGUMENT, split + " was added twice");
        }
        if (merging) {
            inboxes.add(new Inbox());
        }
        Source source = new Source(split, inboxes.get(inboxes.size() - 1));
        source.inbox.openSources++;
        sources.put(split, source);
        idle.add(source);
    }

    public void noMoreSources() {
        synchronized (this) {
            noMoreSources = true;
        }
        changed.fire();
    }

    public synchronized int streams() {
        return merging && !noMoreSources ? BlockStreams.UNKNOWN : inboxes.size();
    }

    /** The fetches that the caller must now send. Throws if one has failed. */
    public synchronized List<Fetch> startFetches() {
        if (failure != null) {
            throw failure;
        }
        List<Fetch> fetches = new ArrayList<>();
        for (int left = idle.size(); left > 0; left--) {
            Source source = idle.remove();
            if (canFetch(source)) {
                fetches.add(start(source));
            } else {
                idle.add(source);
            }
        }
        return fetches;
    }

    /** Takes over the pages, even if it throws. Returns whether they ended their source, which the caller then releases. */
    public boolean arrived(Fetch fetch, Pages pages) {
        boolean ended;
        try (pages) {
            ended = accept(fetch, pages);
        }
        changed.fire();
        return ended;
    }

    public void fail(SluiceException cause) {
        synchronized (this) {
            failure = failure == null ? cause : failure;
        }
        changed.fire();
    }

    /** Hands over a stream's next page, if it is here. The caller then owes a call of {@link #startFetches}. */
    public @Nullable Block take(int stream) {
        Block page;
        boolean drained;
        synchronized (this) {
            Inbox inbox = inboxes.get(stream);
            page = inbox.pages.poll();
            inbox.bytes -= page == null ? 0 : ExchangeBudget.weigh(page);
            drained = isDrained(stream);
        }
        if (drained) {
            changed.fire();
        }
        return page;
    }

    public synchronized boolean isDrained(int stream) {
        Inbox inbox = inboxes.get(stream);
        return noMoreSources && inbox.openSources == 0 && inbox.pages.isEmpty();
    }

    /** What a stream's reader waits for, or null if it has a page, an end, a failure or a fetch to see to. */
    public synchronized @Nullable CompletableFuture<Void> await(int stream) {
        boolean readable = stream < streams() && (!inboxes.get(stream).pages.isEmpty() || isDrained(stream));
        return readable || failure != null || idle.stream().anyMatch(this::canFetch) ? null : changed.next();
    }

    /** Closes the pages, now and as they arrive. Returns the sources that have not ended, which the caller releases. */
    public synchronized List<RemoteSplit> close() {
        closed = true;
        for (Inbox inbox : inboxes) {
            inbox.pages.forEach(Block::close);
            inbox.pages.clear();
        }
        List<RemoteSplit> open = sources.values().stream()
                .filter(source -> !source.ended)
                .map(source -> source.split)
                .toList();
        sources.clear();
        idle.clear();
        return open;
    }

    private boolean canFetch(Source source) {
        Inbox inbox = source.inbox;
        if (streams() == BlockStreams.UNKNOWN) {
            return source.nextPageBytes == 0;
        }
        if (merging && source.nextPageBytes == 0) {
            return inbox.pages.isEmpty();
        }
        return source.nextPageBytes == 0 || inbox.bytes == 0 || source.nextPageBytes <= share() - inbox.bytes;
    }

    private Fetch start(Source source) {
        long room = Math.min(share() - source.inbox.bytes, budget / FETCHES_PER_BUDGET);
        long maxBytes = source.nextPageBytes == 0 ? 0 : Math.max(source.nextPageBytes, room);
        source.inbox.bytes += maxBytes;
        RemoteSplit split = source.split;
        return new Fetch(
                split,
                PageRequest.of(split.producer(), split.destination(), source.received, maxBytes)
                        .urgent(merging));
    }

    private long share() {
        return budget / inboxes.size();
    }

    private synchronized boolean accept(Fetch fetch, Pages pages) {
        if (closed) {
            return false;
        }
        Source source = Objects.requireNonNull(sources.get(fetch.split()));
        for (Batch batch : pages.batches()) {
            if (!batch.rowType().equals(type)) {
                throw new SluiceException(
                        TYPE_MISMATCH, "the exchange reads " + type + ", but a page has " + batch.rowType());
            }
            Block page = Batches.take(batch);
            source.inbox.pages.add(page);
            source.inbox.bytes += ExchangeBudget.weigh(page);
            source.received++;
        }
        source.inbox.bytes -= fetch.request().maxBytes();
        source.nextPageBytes = Math.max(0, pages.nextPageBytes());
        source.ended = pages.isLast();
        if (source.ended) {
            source.inbox.openSources--;
        } else {
            idle.add(source);
        }
        return source.ended;
    }

    private static final class Source {
        final RemoteSplit split;
        final Inbox inbox;
        long received;
        long nextPageBytes;
        boolean ended;

        Source(RemoteSplit split, Inbox inbox) {
            this.split = split;
            this.inbox = inbox;
        }
    }

    private static final class Inbox {
        final ArrayDeque<Block> pages = new ArrayDeque<>();
        int openSources;

        /** Those of the pages, and those that fetches under way may bring. */
        long bytes;
    }
}
