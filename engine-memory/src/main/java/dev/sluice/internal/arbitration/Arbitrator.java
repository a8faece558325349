package dev.sluice.internal.arbitration;

import static dev.sluice.error.ErrorCode.REJECTED;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shares out one engine's memory when there is not enough. Thread-safe.
 *
 * <p>It has no thread and never waits. It works in rounds, one at a time, on whichever thread reports a change. A round holds
 * no lock and keeps no plan: it looks at who waits and who holds, takes a step and ends. So what it saw may be stale, and
 * it cannot be part of a deadlock. While anyone waits, a timer adds rounds for the changes that nobody reports, such as a
 * host closing a batch.
 */
public final class Arbitrator {
    private static final Logger LOG = LoggerFactory.getLogger(Arbitrator.class);
    private static final long TICK_MILLIS = 25;

    /** The thread that reported a change has work of its own, and others may never stop reporting. */
    private static final int MAX_ROUNDS_IN_A_ROW = 8;

    private final Admission admission;
    private final long patienceNanos;
    private final ScheduledExecutorService timer;
    private final Executor roundRunner;
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean ticking = new AtomicBoolean();

    /** Not yet answered by a round. Whoever raises it from zero runs the rounds. */
    private final AtomicInteger changes = new AtomicInteger();

    /** The timer's thread serves every task, so it hands its rounds to {@code roundRunner}. */
    public Arbitrator(Pool engine, long patienceNanos, ScheduledExecutorService timer, Executor roundRunner) {
        this.admission = new Admission(engine);
        this.patienceNanos = patienceNanos;
        this.timer = timer;
        this.roundRunner = roundRunner;
    }

    /** Null if the query may run; otherwise what to wait for. Follow a wait with {@link #reconsider}. */
    public @Nullable CompletableFuture<?> awaitStart(Query query) {
        return query.holdsGrant ? null : admission.enter(query);
    }

    /** For a query that runs inside another's call: that one keeps its place, so a wait for a place might never end. */
    public void startAtOnce(Query query) {
        admission.exempt(query);
    }

    /** Asks for {@code pool}'s reservation to be topped up to {@code bytes}. Follow it with {@link #reconsider}. */
    public Request request(Query query, Pool pool, long bytes) {
        Request request = new Request(query, pool, bytes);
        requests.add(request);
        return request;
    }

    /** After a spill, a query's operators may need something else than they asked for, so they ask again. */
    public void spilled(Query query) {
        requests.stream().filter(request -> request.query == query).forEach(Request::withdraw);
    }

    /** The query's last task is complete. */
    public void ended(Query query) {
        admission.leave(query);
        if (hasWaiters()) {
            query.group.progressNanos = System.nanoTime();
        }
    }

    /** Says that memory may have been freed, or that a driver has stopped. Call it with no lock held. */
    public void reconsider() {
        if (hasWaiters() && changes.getAndIncrement() == 0) {
            runRounds();
        }
    }

    private void runRounds() {
        for (int rounds = 0; rounds < MAX_ROUNDS_IN_A_ROW; rounds++) {
            int answered = changes.get();
            try {
                round();
            } catch (RuntimeException | Error e) {
                LOG.error("A round of arbitration failed", e);
            }
            keepTicking();
            if (changes.addAndGet(-answered) == 0) {
                return;
            }
        }
        roundRunner.execute(this::runRounds);
    }

    private boolean hasWaiters() {
        return !requests.isEmpty() || admission.hasWaiters();
    }

    private void round() {
        Map<Pool, List<Request>> refused = grantWhatFits();
        Set<Query> waiting = new HashSet<>();
        // Not those that have asked since, as they may yet be granted.
        refused.values().forEach(held -> held.forEach(request -> waiting.add(request.query)));
        List<Pool> starved = new ArrayList<>();
        refused.forEach((full, held) -> {
            Query asking = held.get(0).query;
            List<Query> involved = full == asking.pool ? List.of(asking) : admission.started();
            switch (new Shortage(full, held, involved, waiting, patienceNanos).relieve()) {
                case AWAITS_RUNNING -> starved.add(full);
                case CHANGED -> reconsider();
                case AWAITS_NEWS -> {}
            }
        });
        if (admission.hasWaiters()) {
            admission.granted().stream()
                    .filter(query -> !waiting.contains(query) && !query.isRunning())
                    .forEach(admission::revoke);
            admission.takeUnusedGrants();
        }
        admission.admit(starved);
    }

    /** Returns the other requests, by the pool that is in their way. */
    private Map<Pool, List<Request>> grantWhatFits() {
        requests.removeIf(request -> !request.isOpen());
        List<Request> inOrder = new ArrayList<>(requests);
        inOrder.sort(Comparator.comparing(request -> request.query, Query.PRECEDENCE));
        Map<Pool, List<Request>> refused = new LinkedHashMap<>();
        Set<Pool> swept = new HashSet<>();
        for (Request request : inOrder) {
            Pool full = request.tryGrant();
            while (full != null && swept.add(full)) {
                full.dropKeptPagesInTree();
                full = request.tryGrant();
            }
            if (full != null) {
                // No other query can help with a request for more than there is.
                Pool blamed = request.bytes > request.pool.tightestLimit() ? request.query.pool : full;
                refused.computeIfAbsent(blamed, pool -> new ArrayList<>()).add(request);
            }
        }
        return refused;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A tick does not throw.
    private void keepTicking() {
        if (!hasWaiters() || ticking.getAndSet(true)) {
            return;
        }
        try {
            timer.schedule(() -> roundRunner.execute(this::tick), TICK_MILLIS, MILLISECONDS);
        } catch (RejectedExecutionException e) {
            ticking.set(false);
            List<Query> stranded = new ArrayList<>(admission.queued());
            requests.stream().filter(Request::isOpen).forEach(request -> stranded.add(request.query));
            stranded.forEach(query -> query.members.forEach(
                    task -> task.evict(new SluiceException(REJECTED, "the timer refused a wait for memory", e))));
        }
    }

    private void tick() {
        ticking.set(false);
        reconsider();
    }
}
