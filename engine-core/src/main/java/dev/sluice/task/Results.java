package dev.sluice.task;

import dev.sluice.batch.Batch;
import dev.sluice.type.RowType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a task that runs in parallel. A slow reader parks the task's drivers. Thread-safe; implemented by the engine.
 *
 * <p>They end with their task, so closing either is enough. There is one reader: the blocking calls ({@link #await},
 * {@link #next}, {@link #forEach} and {@link #toRows}, in any mix), a consumer, a publisher or an Arrow reader. Asking for
 * a second throws {@code INVALID_STATE}. Each learns of the end only once the task's memory is free, and sees a clean end
 * only if it was given every row.
 */
public interface Results extends AutoCloseable {
    /** The columns of every batch, which are known even if there is none. */
    RowType rowType();

    /**
     * Waits until {@link #next} has a batch, the end or an error to give, and returns false if {@code timeout} passes first.
     * It takes nothing and harms nothing, so a reader can attend to its client while a query is quiet. An interrupt cancels
     * the task.
     */
    boolean await(Duration timeout);

    /**
     * Waits for the next batch, which the caller closes. Returns null only if the task finished; any other end is thrown.
     * An interrupt cancels the task.
     */
    @Nullable
    Batch next();

    /** Lends each remaining batch to {@code action}. If that throws, the task is cancelled. */
    void forEach(Consumer<Batch> action);

    /** Every remaining row, as a list of Java values. */
    List<List<@Nullable Object>> toRows();

    /**
     * Hands each batch to {@code consumer}, on {@code executor}, and the next one when the future that it returned is
     * complete. No thread waits in between. The consumer closes the batch; if it throws or its future fails, the engine
     * does, and aborts the task with that cause.
     *
     * @return a future that completes after the consumer's last, or fails with the task's error. Cancelling it cancels the
     *     task.
     */
    CompletableFuture<Void> consume(Executor executor, Function<Batch, CompletableFuture<?>> consumer);

    /**
     * A publisher for one subscriber, which is called on {@code executor} and closes each batch that it is given. Neither
     * {@code request} nor {@code cancel} waits, and the latter cancels the task. A subscriber that throws aborts it.
     */
    Flow.Publisher<Batch> toPublisher(Executor executor);

    /**
     * A reader whose {@code loadNextBatch} waits and throws as {@link #next} does. Its root is charged to {@code allocator}
     * and shares values with the engine, so only read it. Closing the reader closes these results.
     */
    ArrowReader toArrowReader(BufferAllocator allocator);

    /** Discards what is unread, and closes the task. It counts as finished if all its rows had been produced. */
    @Override
    void close();
}
