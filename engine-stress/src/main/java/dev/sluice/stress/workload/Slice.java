package dev.sluice.stress.workload;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.Split;
import dev.sluice.memory.MemoryPool;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A split of a {@link SlicedTable}. It counts the times that it is opened or discarded. Thread-safe. */
public final class Slice implements Split {
    private final List<Row> rows;
    private final int batchRows;
    private final Supplier<CompletableFuture<?>> gate;
    private final AtomicInteger uses = new AtomicInteger();

    /** Each read, the one that finds the end too, waits for a future from {@code gate}, and fails if that does. */
    public Slice(List<Row> rows, int batchRows, Supplier<CompletableFuture<?>> gate) {
        this.rows = rows;
        this.batchRows = batchRows;
        this.gate = gate;
    }

    /** A slice that never waits. */
    public static Slice of(List<Row> rows, int batchRows) {
        return new Slice(rows, batchRows, () -> CompletableFuture.completedFuture(null));
    }

    public List<Row> rows() {
        return rows;
    }

    /** Exactly one, once a task that was handed this slice is complete. */
    public int uses() {
        return uses.get();
    }

    @Override
    public void discard() {
        uses.incrementAndGet();
    }

    BatchSource open(MemoryPool pool, Runnable onClose) {
        uses.incrementAndGet();
        return new BatchSource() {
            private int position;
            private @Nullable CompletableFuture<?> read;

            @Override
            public @Nullable CompletableFuture<?> isBlocked() {
                if (read == null) {
                    read = gate.get();
                }
                return read.isDone() && !read.isCompletedExceptionally() ? null : read;
            }

            @Override
            public @Nullable Batch next() {
                read = null;
                int start = position;
                position = Math.min(rows.size(), start + batchRows);
                return start == position
                        ? null
                        : Batch.ofRows(pool, Row.TYPE, Row.cells(rows.subList(start, position)));
            }

            @Override
            public void close() {
                onClose.run();
            }
        };
    }
}
