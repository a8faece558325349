package dev.sluice.stress.soak;

import static java.util.Objects.requireNonNull;

import dev.sluice.batch.Batch;
import dev.sluice.error.ErrorCode;
import dev.sluice.stress.workload.Row;
import dev.sluice.task.Poll;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;

/** Reads one task in one of the ways that there are: perhaps slowly, and perhaps not to the end. Thread-safe. */
final class Reading {
    private enum Way {
        SERIAL_NEXT,
        SERIAL_POLL,
        SERIAL_FOR_EACH,
        NEXT,
        FOR_EACH,
        CONSUMER,
        PUBLISHER,
        ARROW_READER
    }

    /** Past this many batches a slow reader keeps up, so that a long result does not take long. */
    private static final int SLOW_BATCHES = 8;

    private final Way way;
    private final int drivers;
    private final boolean slow;
    private final int lastBatch;
    private final Background background;
    private final Excuses excuses;
    private final Queue<Row> rows = new ConcurrentLinkedQueue<>();
    private final AtomicInteger batches = new AtomicInteger();

    Reading(Dice dice, Background background, Excuses excuses) {
        this.way = dice.pick(Way.values());
        this.drivers = dice.magnitude(3);
        this.slow = dice.oneIn(4);
        this.lastBatch = dice.oneIn(12) ? dice.magnitude(3) : Integer.MAX_VALUE;
        this.background = background;
        this.excuses = excuses;
    }

    /** The rows, if the reader saw a clean end. Otherwise it throws what the reader was told, or what it gave up with. */
    List<Row> read(Task task, BufferAllocator allocator) throws IOException, InterruptedException, ExecutionException {
        switch (way) {
            case SERIAL_NEXT -> pull(task::next);
            case SERIAL_POLL -> poll(task);
            case SERIAL_FOR_EACH -> task.forEach(this::takeInOwnTime);
            case NEXT -> {
                try (Results results = task.start(drivers)) {
                    pull(results::next);
                }
            }
            case FOR_EACH -> task.start(drivers).forEach(this::takeInOwnTime);
            case CONSUMER ->
                task.start(drivers).consume(background, this::takeAndClose).get();
            case PUBLISHER -> subscribe(task.start(drivers).toPublisher(background));
            case ARROW_READER -> load(task.start(drivers), allocator);
        }
        return List.copyOf(rows);
    }

    @Override
    public String toString() {
        return "read by %s%s with at most %d drivers, %s batches so far"
                .formatted(slow ? "a slow " : "", way, drivers, batches);
    }

    private void pull(Supplier<@Nullable Batch> source) {
        for (Batch next = source.get(); next != null; next = source.get()) {
            try (Batch batch = next) {
                takeInOwnTime(batch);
            }
        }
    }

    private void poll(Task task) throws InterruptedException, ExecutionException {
        for (Poll answer = task.poll(); !(answer instanceof Poll.Done); answer = task.poll()) {
            if (answer instanceof Poll.Ready ready) {
                takeAndClose(ready.batch()).get();
            } else if (answer instanceof Poll.Blocked blocked) {
                blocked.future().get();
            }
        }
    }

    private void load(Results results, BufferAllocator allocator) throws IOException {
        try (ArrowReader reader = results.toArrowReader(allocator)) {
            while (reader.loadNextBatch()) {
                VectorSchemaRoot root = reader.getVectorSchemaRoot();
                take(IntStream.range(0, root.getRowCount())
                                .mapToObj(row -> new Row(
                                        (Long) root.getVector(0).getObject(row),
                                        (Long) root.getVector(1).getObject(row),
                                        Objects.toString(root.getVector(2).getObject(row), null)))
                                .toList())
                        .join();
            }
        }
    }

    private void subscribe(Flow.Publisher<Batch> publisher) throws InterruptedException, ExecutionException {
        Subscriber subscriber = new Subscriber();
        publisher.subscribe(subscriber);
        subscriber.end.get();
    }

    private void takeInOwnTime(Batch batch) {
        take(Row.allOf(batch)).join();
    }

    private CompletableFuture<?> takeAndClose(Batch batch) {
        try (batch) {
            return take(Row.allOf(batch));
        }
    }

    /** Completes when the reader wants more, and throws if it has had enough. */
    private CompletableFuture<?> take(List<Row> batch) {
        rows.addAll(batch);
        int taken = batches.incrementAndGet();
        if (taken == lastBatch) {
            excuses.allow(ErrorCode.CANCELED);
            throw excuses.injected();
        }
        return slow && taken <= SLOW_BATCHES ? background.delay() : CompletableFuture.completedFuture(null);
    }

    private final class Subscriber implements Flow.Subscriber<Batch> {
        final CompletableFuture<?> end = new CompletableFuture<>();
        private Flow.@Nullable Subscription subscription;

        @Override
        public void onSubscribe(Flow.Subscription given) {
            subscription = given;
            given.request(1);
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // A request that fails leaves the trial without progress.
        public void onNext(Batch batch) {
            Flow.Subscription demand = requireNonNull(subscription);
            try {
                takeAndClose(batch).thenRun(() -> demand.request(1));
            } catch (RuntimeException enough) {
                demand.cancel();
                end.completeExceptionally(enough);
            }
        }

        @Override
        public void onError(Throwable error) {
            end.completeExceptionally(error);
        }

        @Override
        public void onComplete() {
            end.complete(null);
        }
    }
}
