package dev.sluice.internal.arbitration;

import dev.sluice.internal.memory.Pool;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The account of a resource group in one engine. */
public final class Group {
    /** Those that have run before go first, since the cap on running queries does not hold them back. */
    private static final Comparator<Query> QUEUE_ORDER =
            Comparator.<Query, Boolean>comparing(query -> !query.started).thenComparing(Query.PRECEDENCE);

    final Pool pool;
    final int weight;
    final int maxRunningQueries;

    /** When one of its queries last ended or got memory that it had waited for. */
    volatile long progressNanos = System.nanoTime();

    // Guarded by the admission's monitor.
    final NavigableSet<Query> queued = new TreeSet<>(QUEUE_ORDER);
    int running;
    long grantedBytes;

    public Group(Pool pool, int weight, int maxRunningQueries) {
        this.pool = pool;
        this.weight = weight;
        this.maxRunningQueries = maxRunningQueries;
    }

    public Pool pool() {
        return pool;
    }
}
