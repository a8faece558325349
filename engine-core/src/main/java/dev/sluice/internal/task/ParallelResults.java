package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static java.util.Objects.requireNonNull;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Results;
import dev.sluice.type.RowType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Gives a parallel task's results to one reader, since two would each take a part for the whole. Thread-safe. */
final class ParallelResults implements Results {
    private static final String BLOCKING_CALLS = "await, next, forEach or toRows";

    private final ResultReader reader;
    private final PlanNode plan;
    private final AtomicReference<@Nullable String> claimant = new AtomicReference<>();

    ParallelResults(ResultReader reader, PlanNode plan) {
        this.reader = reader;
        this.plan = plan;
    }

    @Override
    public RowType rowType() {
        return plan.outputType();
    }

    @Override
    public boolean await(Duration timeout) {
        requireNonNull(timeout, "timeout");
        return claim(BLOCKING_CALLS).awaitAnswer(timeout);
    }

    @Override
    public @Nullable Batch next() {
        return claim(BLOCKING_CALLS).next();
    }

    @Override
    public void forEach(Consumer<Batch> action) {
        requireNonNull(action, "action");
        claim(BLOCKING_CALLS).forEach(action);
    }

    @Override
    public List<List<@Nullable Object>> toRows() {
        return claim(BLOCKING_CALLS).toRows();
    }

    @Override
    public CompletableFuture<Void> consume(Executor executor, Function<Batch, CompletableFuture<?>> consumer) {
        requireNonNull(executor, "executor");
        requireNonNull(consumer, "consumer");
        return new ResultConsumer(claim("a consumer"), executor, consumer).start();
    }

    @Override
    public Flow.Publisher<Batch> toPublisher(Executor executor) {
        requireNonNull(executor, "executor");
        return new ResultPublisher(claim("a publisher"), executor);
    }

    @Override
    public ArrowReader toArrowReader(BufferAllocator allocator) {
        requireNonNull(allocator, "allocator");
        return new ResultArrowReader(claim("an Arrow reader"), plan.outputType(), allocator);
    }

    @Override
    public void close() {
        reader.close();
    }

    private ResultReader claim(String kind) {
        reader.task().checkOpen();
        String earlier = claimant.compareAndExchange(null, kind);
        if (earlier != null && !(earlier.equals(kind) && kind.equals(BLOCKING_CALLS))) {
            throw new SluiceException(
                    INVALID_STATE,
                    "the results of " + reader.task() + " are already read by " + earlier + ". A task has one reader.");
        }
        return reader;
    }
}
