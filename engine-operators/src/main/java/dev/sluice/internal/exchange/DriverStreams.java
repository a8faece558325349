package dev.sluice.internal.exchange;

import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.TaskContext;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of each driver of a pipeline as a stream of their own. Each has its own share of the budget, so a driver that
 * is far ahead cannot take the room of the one that the reader waits for. Thread-safe.
 */
final class DriverStreams implements BlockStreams, AutoCloseable {
    private final List<ExchangeQueues> queues;

    DriverStreams(TaskContext task, int drivers) {
        long share = ExchangeBudget.of(task).bytes() / drivers;
        this.queues = Stream.generate(() -> new ExchangeQueues(task, share, 1, 1))
                .limit(drivers)
                .toList();
    }

    ExchangeQueues queue(int driver) {
        return queues.get(driver);
    }

    @Override
    public int count() {
        return queues.size();
    }

    @Override
    public @Nullable Block take(int stream) {
        List<Block> first = queue(stream).take(0, 0, 0);
        return first.isEmpty() ? null : first.get(0);
    }

    @Override
    public boolean isDrained(int stream) {
        return queue(stream).isDrained(0);
    }

    @Override
    public @Nullable Blocked await(int stream) {
        return queue(stream).awaitBlock(0);
    }

    @Override
    public void close() {
        queues.forEach(ExchangeQueues::close);
    }
}
