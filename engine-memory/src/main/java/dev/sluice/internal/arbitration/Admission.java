package dev.sluice.internal.arbitration;

import dev.sluice.internal.memory.Pool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Decides when a query may start. Thread-safe.
 *
 * <p>Spilling cannot free what a query needs to work at all, so only as many run at once as there are minimum grants in a
 * limit. A grant is a place in that count, and charges no pool. A query that stands idle loses its grant to one that waits.
 * When it goes on it queues again, unless it holds memory, which it can free only by running.
 */
final class Admission {
    private static final long MINIMUM_GRANT = 32 << 20;
    private static final long NEGLIGIBLE_BYTES = 256 << 10;
    private static final long TRIAL_NANOS = 1_000_000_000;
    private static final int MIN_QUERIES_AT_ONCE = 4;

    private final Pool engine;

    // Guarded by this.
    private final Set<Query> started = new LinkedHashSet<>();
    private final Set<Query> granted = new LinkedHashSet<>();
    private final Set<Group> queueing = new LinkedHashSet<>();
    private long grantedBytes;
    private List<Pool> starved = List.of();

    private volatile boolean hasWaiters;

    Admission(Pool engine) {
        this.engine = engine;
    }

    /** Returns null if the query now holds a grant, or else a future that completes when it does. */
    synchronized @Nullable CompletableFuture<?> enter(Query query) {
        boolean mustGoOn = query.holdsGrant || query.exempt || query.pool.usedBytes() > NEGLIGIBLE_BYTES;
        boolean first = query.group.queued.isEmpty() || (query.started && !query.group.queued.first().started);
        if (query.start == null && (mustGoOn || (first && fits(query)))) {
            grant(query);
        } else if (query.start == null) {
            query.start = new CompletableFuture<>();
            query.group.queued.add(query);
            queueing.add(query.group);
            hasWaiters = true;
        }
        return query.start;
    }

    /** Starts a query past every cap, unless it is already queued. */
    synchronized void exempt(Query query) {
        if (query.start == null) {
            query.exempt = true;
            grant(query);
        }
    }

    void leave(Query query) {
        CompletableFuture<Void> start;
        synchronized (this) {
            revoke(query);
            if (started.remove(query)) {
                query.group.running--;
            }
            start = dequeue(query);
        }
        if (start != null) {
            start.complete(null);
        }
    }

    boolean hasWaiters() {
        return hasWaiters;
    }

    synchronized List<Query> started() {
        return List.copyOf(started);
    }

    synchronized List<Query> granted() {
        return List.copyOf(granted);
    }

    synchronized void revoke(Query query) {
        if (granted.remove(query)) {
            query.holdsGrant = false;
            resize(query, 0);
        }
    }

    /** A query that has run for a while keeps no more of its grant than it seems to need, or long ones would shut others out. */
    synchronized void takeUnusedGrants() {
        long now = System.nanoTime();
        for (Query query : granted) {
            if (now - query.grantedNanos > TRIAL_NANOS) {
                resize(query, Math.min(grantOf(query), NEGLIGIBLE_BYTES + 2 * query.pool.peakBytes()));
            }
        }
    }

    /** Starts the queries that now fit. None starts under a pool in which others wait for running queries to end. */
    void admit(List<Pool> starvedPools) {
        List<CompletableFuture<Void>> starts = new ArrayList<>();
        synchronized (this) {
            starved = starvedPools;
            for (Query next = nextToStart(); next != null; next = nextToStart()) {
                starts.add(dequeue(next));
                grant(next);
            }
        }
        starts.forEach(start -> start.complete(null));
    }

    synchronized List<Query> queued() {
        return queueing.stream().flatMap(group -> group.queued.stream()).toList();
    }

    /** The group with the fewest grants for its weight goes first. */
    private @Nullable Query nextToStart() {
        return queueing.stream()
                .map(group -> group.queued.first())
                .filter(this::fits)
                .min(Comparator.comparingDouble(query -> (double) query.group.grantedBytes / query.group.weight))
                .orElse(null);
    }

    private boolean fits(Query query) {
        Group group = query.group;
        long grant = grantOf(query);
        if ((!query.started && group.running >= group.maxRunningQueries)
                || grant > group.pool.limitBytes() - group.grantedBytes
                || starved.contains(group.pool)) {
            return false;
        }
        // A group's first query waits behind no other group's, so that a flood shuts nobody out.
        if (group.grantedBytes == 0) {
            return grantedBytes / 2 < engine.limitBytes();
        }
        return grant <= engine.limitBytes() - grantedBytes && !starved.contains(engine);
    }

    private long grantOf(Query query) {
        long shared = Math.min(engine.limitBytes(), query.group.pool.limitBytes());
        return Math.min(Math.min(MINIMUM_GRANT, query.pool.limitBytes()), shared / MIN_QUERIES_AT_ONCE);
    }

    private void grant(Query query) {
        if (started.add(query)) {
            query.started = true;
            query.group.running++;
        }
        if (granted.add(query)) {
            query.holdsGrant = true;
            query.grantedNanos = System.nanoTime();
            resize(query, grantOf(query));
        }
    }

    private void resize(Query query, long bytes) {
        grantedBytes += bytes - query.grantBytes;
        query.group.grantedBytes += bytes - query.grantBytes;
        query.grantBytes = bytes;
    }

    private @Nullable CompletableFuture<Void> dequeue(Query query) {
        CompletableFuture<Void> start = query.start;
        if (start != null) {
            query.start = null;
            query.group.queued.remove(query);
            if (query.group.queued.isEmpty()) {
                queueing.remove(query.group);
            }
            hasWaiters = !queueing.isEmpty();
        }
        return start;
    }
}
