package dev.sluice.formats.internal.csv;

import dev.sluice.connector.ScanContext;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.TaskFile;
import dev.sluice.operator.TaskContext;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Hands the rows of one file, in chunks and in order, to all the sources of one scan. Thread-safe.
 *
 * <p>Only a reader that has seen every quote before a line break can know whether it ends a row. So the file is read once,
 * from its start, on the blocking executor, which cuts it and counts lines; the drivers parse, which is nearly all the work.
 * Whoever has set {@code filling} owns the window. When the last source leaves, the rest of the file is given up.
 */
final class ChunkFeed {
    private static final int CHUNKS_AHEAD = 8;
    private static final int MIN_CHUNK_LENGTH = 4096;

    /** Chunks are shorter under a low memory limit, since each driver may have two files open. */
    private static final int CHUNKS_IN_LIMIT = 1024;

    private final TextWindow window;
    private final Layout layout;
    private final int chunkLength;
    private final TaskContext task;
    private boolean started;

    // Guarded by this.
    private final Queue<Chunk> chunks = new ArrayDeque<>();
    private long queuedLength;
    private CompletableFuture<?> change = new CompletableFuture<>();
    private @Nullable Throwable failure;
    private int sources;
    private boolean filling;
    private boolean ended;

    ChunkFeed(InputFile file, Charset charset, Layout layout, int chunkLength, ScanContext scan) {
        this.window = new TextWindow(new TaskFile(file, scan.task()), charset, scan.memory()::charge);
        this.layout = layout;
        this.chunkLength = (int)
                Math.min(chunkLength, Math.max(MIN_CHUNK_LENGTH, scan.task().memoryLimit() / CHUNKS_IN_LIMIT));
        this.task = scan.task();
    }

    synchronized void join() {
        sources++;
    }

    synchronized void leave() {
        if (--sources == 0) {
            ended = true;
            chunks.forEach(Chunk::close);
            chunks.clear();
            if (!filling) {
                window.close();
            }
        }
    }

    /** Null if {@link #poll} is worth calling. */
    @Nullable
    CompletableFuture<?> isBlocked() {
        fillIfLow();
        synchronized (this) {
            return chunks.isEmpty() && !ended && filling ? change : null;
        }
    }

    /** The next chunk, if it is at hand. A failure is thrown after the chunks that came before it. */
    synchronized @Nullable Chunk poll() {
        Chunk chunk = chunks.poll();
        if (chunk != null) {
            queuedLength -= chunk.text().length();
        } else if (failure instanceof Error error) {
            throw error;
        } else if (failure instanceof RuntimeException exception) {
            throw exception;
        }
        return chunk;
    }

    synchronized boolean isExhausted() {
        return ended && chunks.isEmpty() && failure == null;
    }

    private void fillIfLow() {
        synchronized (this) {
            if (filling || ended || queuedLength > (long) CHUNKS_AHEAD / 2 * chunkLength) {
                return;
            }
            filling = true;
        }
        try {
            task.blockingExecutor().execute(this::fill);
        } catch (RuntimeException e) {
            deliver(null, e);
        }
    }

    private void fill() {
        try {
            if (!started) {
                started = true;
                window.skip(layout.firstRowOffset());
            }
            boolean more = true;
            while (more) {
                more = deliver(window.nextChunk(layout.dialect(), chunkLength), null);
            }
        } catch (RuntimeException | Error e) {
            // A read that was cancelled because no more rows are wanted is no failure.
            deliver(null, task.isCancelled() ? null : e);
        }
    }

    /** Takes a chunk or, without one, the end. Returns whether to read on. */
    private boolean deliver(@Nullable Chunk chunk, @Nullable Throwable thrown) {
        CompletableFuture<?> waiting;
        boolean more;
        synchronized (this) {
            if (chunk == null) {
                ended = true;
                failure = thrown;
            } else if (ended) {
                chunk.close();
            } else {
                chunks.add(chunk);
                queuedLength += chunk.text().length();
            }
            if (ended) {
                window.close();
            }
            more = !ended && queuedLength < (long) CHUNKS_AHEAD * chunkLength;
            filling = more;
            waiting = change;
            change = new CompletableFuture<>();
        }
        waiting.complete(null);
        return more;
    }
}
