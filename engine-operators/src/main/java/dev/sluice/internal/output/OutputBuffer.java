package dev.sluice.internal.output;

import static dev.sluice.error.ErrorCode.EXCHANGE_FAILED;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_PLAN;
import static dev.sluice.error.ErrorCode.INVALID_STATE;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.BlockingReason;
import dev.sluice.operator.OperatorContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The pages that one task has made for others. Thread-safe.
 *
 * <p>Readers may fetch and release before the task {@linkplain #open opens} the buffer. A page is kept until a later one
 * is fetched. The data ends only when every producer has said so: a task that ends in any other way leaves its readers
 * waiting until {@link #fail} tells them why. Futures are completed outside the lock.
 */
public final class OutputBuffer {
    public static final int MAX_DESTINATIONS = 10_000;

    /** Bounds the work of one fetch, whatever it asks for. A larger page goes alone. */
    private static final long MAX_ANSWER_BYTES = 4 << 20;

    private final String name;
    private final CompletableFuture<Void> allReleased = new CompletableFuture<>();

    private volatile long spillableBytes;

    // Guarded by this.
    private final Map<Integer, Destination> destinations = new HashMap<>();
    private final List<Runnable> effects = new ArrayList<>();
    private @Nullable PageStore store;
    private int destinationCount = MAX_DESTINATIONS;
    private int unreleased = MAX_DESTINATIONS;
    private int urgentFetches;
    private long budget;
    private long maxAnswerBytes;
    private int producersLeft;
    private boolean stopped;
    private @Nullable SluiceException failure;
    private @Nullable CompletableFuture<Void> producersWait;

    public OutputBuffer(String name) {
        this.name = name;
    }

    /** Called once, before rows are added. Small blocks are joined in {@code pool}, into pages of up to {@code pageRows}. */
    public void open(Distribution distribution, int count, int producers, long budgetBytes, Pool pool, int pageRows) {
        change(() -> {
            if (store != null) {
                throw new SluiceException(INVALID_PLAN, "a task has one output to other tasks, but this plan has two");
            }
            List<Destination> all =
                    IntStream.range(0, count).mapToObj(this::destination).toList();
            store = new PageStore(distribution, all, pool, pageRows);
            destinationCount = count;
            unreleased = (int) all.stream().filter(reader -> !reader.released).count();
            producersLeft = producers;
            budget = budgetBytes;
            maxAnswerBytes = Math.min(MAX_ANSWER_BYTES, pool.tightestLimit() / 16);
            announceIfReleased();
            answerAll();
        });
    }

    /** Takes over a block of at least one row. The lane is its destination if rows are partitioned, and otherwise 0. */
    public void add(int lane, Block rows) {
        change(() -> {
            if (store == null || stopped) {
                rows.close();
                return;
            }
            store.add(lane, rows);
            if (store.isPartitioned()) {
                answer(lane);
            } else {
                answerAll();
            }
        });
    }

    /** Called once by each producer that has added all of its input. */
    public void producerFinished() {
        change(() -> {
            if (--producersLeft == 0) {
                answerAll();
            }
        });
    }

    /** What a producer waits for: room if it has more rows, and otherwise the last release. Throws after a failure. */
    public synchronized @Nullable Blocked await(boolean hasMoreRows) {
        if (failure != null) {
            throw failure.in("the output \"" + name + "\"");
        }
        if (unreleased == 0 || (hasMoreRows && hasRoom())) {
            return null;
        }
        if (producersWait == null) {
            producersWait = new CompletableFuture<>();
        }
        return Blocked.of(BlockingReason.CONSUMER, producersWait);
    }

    /** Needs no lock. */
    long spillableBytes() {
        return spillableBytes;
    }

    /** Moves some rows to disk, where they still count against the budget. Returns whether there are more. */
    synchronized boolean spill(OperatorContext spiller) {
        if (store == null) {
            return false;
        }
        boolean more = store.parcels().spill(spiller);
        spillableBytes = store.parcels().bytesInMemory();
        return more;
    }

    /** Runs {@code action} once the buffer is open and every destination is released. */
    public void onReleased(Runnable action) {
        var unused = allReleased.thenRun(action);
    }

    /** Whether every destination is released. */
    public synchronized boolean isReleased() {
        return unreleased == 0;
    }

    /**
     * Acknowledges the pages before {@code firstPage}, and answers once that page or the end is there. A fetch that it
     * finds waiting is answered with nothing; one that is refused changes nothing.
     *
     * @param memory the reader's pool, if it is to be charged for the pages that had been spilled
     */
    public CompletableFuture<Fetched> fetch(
            int destination, long firstPage, long maxBytes, boolean urgent, @Nullable Pool memory) {
        CompletableFuture<Fetched> answer = new CompletableFuture<>();
        change(() -> {
            SluiceException refusal = refusal(destination, firstPage);
            if (refusal != null) {
                effects.add(() -> answer.completeExceptionally(refusal));
                return;
            }
            Destination reader = destination(destination);
            reply(reader, Fetched.NOTHING);
            reader.waiting = new Destination.Request(maxBytes, urgent, memory, answer);
            urgentFetches += urgent ? 1 : 0;
            if (store != null) {
                store.acknowledge(destination, firstPage);
            }
            answer(destination);
            if (hasRoom()) {
                wakeProducers();
            }
        });
        return answer;
    }

    /** Answers a fetch with nothing if it still waits, so that an urgent one no longer lifts the budget. */
    public void withdraw(int destination, CompletableFuture<Fetched> fetch) {
        change(() -> {
            Destination reader = destinations.get(destination);
            if (reader != null && reader.waiting != null && reader.waiting.answer() == fetch) {
                reply(reader, Fetched.NOTHING);
            }
        });
    }

    /** Drops a destination's rows, now and later, and fails its waiting fetch. It may be repeated. */
    public void release(int destination) {
        change(() -> {
            if (!exists(destination) || destination(destination).released) {
                return;
            }
            destination(destination).released = true;
            if (store != null) {
                store.release(destination);
                unreleased--;
                announceIfReleased();
            }
            answer(destination);
            wakeProducers();
        });
    }

    /** Frees every row, as the task ends. Readers hear nothing until {@link #fail}. */
    public synchronized void stop() {
        stopped = true;
        if (store != null) {
            store.clear();
        }
    }

    /** Frees every row, and gives the first such cause to every fetch and producer from now on. */
    public void fail(SluiceException cause) {
        change(() -> failWith(cause));
    }

    private void failWith(SluiceException cause) {
        if (failure == null) {
            failure = cause;
            stop();
            answerAll();
            wakeProducers();
        }
    }

    /**
     * Two merges can each need a row from a producer that is full of the other's rows. The only way on is past the budget,
     * so a producer goes there for as long as a merge has nothing from it.
     */
    private boolean hasRoom() {
        return store == null || store.parcels().bytes() <= budget || urgentFetches > 0;
    }

    private void answerAll() {
        destinations.keySet().forEach(this::answer);
    }

    /** Answers a destination's waiting fetch, if there is anything to say. */
    private void answer(int destination) {
        Destination reader = destination(destination);
        Destination.Request request = reader.waiting;
        if (request == null) {
            return;
        }
        SluiceException refusal = refusal(destination, reader.acknowledged);
        if (refusal != null) {
            refuse(reader, request, refusal);
        } else if (store != null && !stopped && (producersLeft == 0 || store.hasRows(destination))) {
            sendPages(store, destination, request);
        }
    }

    private void sendPages(PageStore pages, int destination, Destination.Request request) {
        long maxBytes = Math.min(request.maxBytes(), Math.max(maxAnswerBytes, pages.firstPageBytes(destination)));
        try {
            pages.makePages(destination, maxBytes);
        } catch (RuntimeException e) {
            failWith(Failures.at("making a page", EXCHANGE_FAILED, e));
            return;
        }
        Destination reader = destination(destination);
        try {
            reply(reader, pages.read(destination, maxBytes, producersLeft == 0, request.memory()));
        } catch (RuntimeException e) {
            // The pages are still here, and it may be only this reader that has no room for them.
            refuse(reader, request, Failures.at("reading a spilled page", EXCHANGE_FAILED, e));
        }
    }

    private void refuse(Destination reader, Destination.Request request, SluiceException cause) {
        endWait(reader, request);
        effects.add(() -> request.answer().completeExceptionally(cause));
    }

    private void reply(Destination reader, Fetched fetched) {
        Destination.Request request = reader.waiting;
        if (request != null) {
            endWait(reader, request);
            effects.add(() -> {
                if (!request.answer().complete(fetched)) {
                    fetched.close();
                }
            });
        }
    }

    private void endWait(Destination reader, Destination.Request request) {
        reader.waiting = null;
        urgentFetches -= request.urgent() ? 1 : 0;
    }

    private @Nullable SluiceException refusal(int destination, long firstPage) {
        if (!exists(destination)) {
            return new SluiceException(
                    INVALID_ARGUMENT, "the output \"" + name + "\" has no destination " + destination);
        }
        Destination reader = destination(destination);
        if (reader.released) {
            return new SluiceException(
                    INVALID_STATE, "destination " + destination + " of \"" + name + "\" was released");
        }
        // Stopping drops the pages and their numbers. A reader is then owed the cause, whatever it asks for.
        if (!stopped && (firstPage < reader.acknowledged || firstPage > reader.sent)) {
            return new SluiceException(
                    INVALID_ARGUMENT,
                    "a fetch of \"" + name + "\" can start at pages " + reader.acknowledged + " to " + reader.sent
                            + ", not at " + firstPage);
        }
        return failure;
    }

    private boolean exists(int destination) {
        return destination >= 0 && destination < destinationCount;
    }

    private Destination destination(int index) {
        return destinations.computeIfAbsent(index, unused -> new Destination());
    }

    private void announceIfReleased() {
        if (unreleased == 0) {
            effects.add(() -> allReleased.complete(null));
        }
    }

    private void wakeProducers() {
        CompletableFuture<Void> wait = producersWait;
        producersWait = null;
        if (wait != null) {
            effects.add(() -> wait.complete(null));
        }
    }

    /** Runs a decision under the lock, and then the effects that it left. */
    private void change(Runnable decision) {
        List<Runnable> due;
        synchronized (this) {
            decision.run();
            spillableBytes = store == null ? 0 : store.parcels().bytesInMemory();
            due = List.copyOf(effects);
            effects.clear();
        }
        due.forEach(Runnable::run);
    }
}
