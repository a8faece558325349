package dev.sluice.task;

import dev.sluice.batch.Batch;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The rows of a task that runs in parallel. A slow reader parks the task's drivers. Implemented by the engine. */
public interface Results extends AutoCloseable {
    /**
     * Waits for the next batch, which the caller closes. Returns null only if the task finished; any other end is thrown,
     * once the task's memory is free. An interrupt cancels the task.
     */
    @Nullable
    Batch next();

    /** Lends each remaining batch to {@code action}. If that throws, the task is cancelled. */
    void forEach(Consumer<Batch> action);

    /** Every remaining row, as a list of Java values. */
    List<List<@Nullable Object>> toRows();

    /** Discards what is unread, and closes the task. It counts as finished if all its rows had been produced. */
    @Override
    void close();
}
