package dev.sluice.internal.remote;

import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.connector.Split;
import dev.sluice.error.SluiceException;
import dev.sluice.exchange.Pages;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.exchange.BlockStreams;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.vector.Block;
import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.NodeContext;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.Shared;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.SplitQueue;
import dev.sluice.type.RowType;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the remote splits of one plan node into an {@link ExchangeQueue}. Thread-safe.
 *
 * <p>Only drivers send fetches. An answer just fills the queue and wakes them, so a transport's thread runs little of the
 * engine's code, and answers that come at once cause no recursion.
 */
final class ExchangeClient implements BlockStreams, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ExchangeClient.class);

    private final ExchangeQueue queue;
    private final Shared<SplitQueue> splits;
    private final MemoryPool memory;

    /** Completes when it is worth asking for splits again; null after the last. Written under this. */
    private volatile @Nullable CompletableFuture<?> moreSplits = CompletableFuture.completedFuture(null);

    ExchangeClient(NodeContext node, RowType type, boolean merging, Shared<SplitQueue> splits) {
        TaskContext task = node.task();
        this.queue = new ExchangeQueue(type, ExchangeBudget.of(task).bytes(), merging, task::newSignal);
        this.splits = splits;
        this.memory = node.memory();
    }

    @Override
    public int count() {
        return queue.streams();
    }

    @Override
    public void advance(OperatorContext reader) {
        if (takeSplits(reader)) {
            queue.noMoreSources();
            reader.reportProgress();
        }
        for (ExchangeQueue.Fetch fetch : queue.startFetches()) {
            send(fetch);
            reader.reportProgress();
        }
    }

    @Override
    public @Nullable Block take(int stream) {
        return queue.take(stream);
    }

    @Override
    public boolean isDrained(int stream) {
        return queue.isDrained(stream);
    }

    @Override
    public @Nullable Blocked await(int stream) {
        CompletableFuture<?> split = moreSplits;
        CompletableFuture<?> page = split != null && split.isDone() ? null : queue.await(stream);
        if (page == null) {
            return null;
        }
        return Blocked.of(BlockingReason.PRODUCER, split == null ? page : CompletableFuture.anyOf(page, split));
    }

    @Override
    public void close() {
        queue.close().forEach(ExchangeClient::release);
    }

    /** Returns whether it found the end. The lock keeps one driver from doing so while another holds a split. */
    private synchronized boolean takeSplits(OperatorContext reader) {
        while (moreSplits != null && moreSplits.isDone()) {
            SplitQueue.Next next = reader.shared(splits).take(reader);
            if (next.split() != null) {
                queue.addSource(remote(next.split()));
            } else if (next.blocked() != null) {
                moreSplits = next.blocked().future();
                return false;
            } else {
                moreSplits = null;
                return true;
            }
        }
        return false;
    }

    private void send(ExchangeQueue.Fetch fetch) {
        try {
            var unused = fetch.split()
                    .transport()
                    .fetch(fetch.request(), memory)
                    .whenComplete((pages, error) -> {
                        if (error != null) {
                            fail(fetch, error);
                        } else {
                            receive(fetch, pages);
                        }
                    });
        } catch (RuntimeException e) {
            fail(fetch, e);
        }
    }

    private void receive(ExchangeQueue.Fetch fetch, @Nullable Pages pages) {
        try {
            if (queue.arrived(fetch, Objects.requireNonNull(pages, "the transport answered null"))) {
                release(fetch.split());
            }
        } catch (Throwable e) {
            fail(fetch, e);
        }
    }

    private void fail(ExchangeQueue.Fetch fetch, Throwable error) {
        queue.fail(Failures.at("the fetch from " + fetch.split(), EXCHANGE_FAILED, error));
    }

    private static RemoteSplit remote(Split split) {
        if (split instanceof RemoteSplit remote) {
            return remote;
        }
        split.discard();
        throw new SluiceException(
                INVALID_ARGUMENT,
                "an exchange reads a RemoteSplit, not a " + split.getClass().getName());
    }

    /** A failure here costs the reader no row, and must not keep it from releasing its other sources. */
    private static void release(RemoteSplit split) {
        try {
            split.discard();
        } catch (RuntimeException e) {
            LOG.warn("Could not release {}", split, e);
        }
    }
}
