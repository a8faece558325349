package dev.sluice.internal.reader;

import static dev.sluice.error.ErrorCode.REJECTED;
import static java.util.Objects.requireNonNull;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.vector.Block;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Reads an Arrow reader on the blocking executor, one Arrow batch ahead of the driver.
 *
 * <p>At most one load is queued or running. The cursor belongs to a load while it runs, so whichever comes last of that
 * load's end and {@link #close} closes it. Nothing is closed or completed under the monitor.
 */
public final class ReaderSource implements BatchSource {
    private final ReaderCursor cursor;
    private final ScanContext scan;

    // The driver's own.
    private final Deque<Block> ready = new ArrayDeque<>();
    private @Nullable CompletableFuture<?> loadEnded;
    private boolean finished;

    // Guarded by this. The outcome is not in the future, which the engine may cancel.
    private @Nullable Outcome outcome;
    private boolean running;
    private boolean closed;

    /** Neither blocks nor a failure is the end of the data. */
    private record Outcome(List<Block> blocks, @Nullable SluiceException failure) {}

    public ReaderSource(ReaderCursor cursor, ScanContext scan) {
        this.cursor = cursor;
        this.scan = scan;
    }

    @Override
    public @Nullable CompletableFuture<?> isBlocked() {
        if (loadEnded == null) {
            startLoad();
        }
        synchronized (this) {
            return finished || !ready.isEmpty() || outcome != null ? null : loadEnded;
        }
    }

    @Override
    public @Nullable Batch next() {
        if (isBlocked() != null) {
            return Batch.ofRows(scan.memory(), scan.columns(), List.of());
        }
        if (ready.isEmpty() && !finished) {
            accept(requireNonNull(takeOutcome()));
        }
        return finished ? null : Batches.wrap(ready.remove());
    }

    @Override
    public void close() {
        boolean idle;
        synchronized (this) {
            closed = true;
            idle = !running;
        }
        ready.forEach(Block::close);
        ready.clear();
        Outcome unread = takeOutcome();
        if (unread != null) {
            unread.blocks.forEach(Block::close);
        }
        if (idle) {
            cursor.close();
        }
    }

    private void accept(Outcome loaded) {
        finished = loaded.blocks.isEmpty();
        if (loaded.failure != null) {
            throw loaded.failure;
        }
        if (!finished) {
            ready.addAll(loaded.blocks);
            startLoad();
        }
    }

    private synchronized @Nullable Outcome takeOutcome() {
        Outcome taken = outcome;
        outcome = null;
        return taken;
    }

    private void startLoad() {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        loadEnded = ended;
        try {
            scan.task().blockingExecutor().execute(() -> {
                try {
                    load();
                } finally {
                    ended.complete(true);
                }
            });
        } catch (RejectedExecutionException e) {
            throw new SluiceException(REJECTED, "the blocking executor refused to read an ArrowTable", e);
        }
    }

    private void load() {
        synchronized (this) {
            if (closed) {
                return;
            }
            running = true;
        }
        Outcome loaded = read();
        synchronized (this) {
            running = false;
            if (!closed) {
                outcome = loaded;
                return;
            }
        }
        loaded.blocks.forEach(Block::close);
        cursor.close();
    }

    private Outcome read() {
        try {
            List<Block> blocks = List.of();
            while (blocks.isEmpty() && !isClosed() && cursor.advance()) {
                blocks = cursor.take();
            }
            return new Outcome(blocks, null);
        } catch (SluiceException e) {
            return new Outcome(List.of(), e);
        } catch (RuntimeException | Error e) {
            return new Outcome(List.of(), ReaderCursor.failed(e));
        }
    }

    private synchronized boolean isClosed() {
        return closed;
    }
}
