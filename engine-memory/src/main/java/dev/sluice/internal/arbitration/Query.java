package dev.sluice.internal.arbitration;

import dev.sluice.internal.memory.Pool;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The tasks that share one limit: they start together, and are failed together. Thread-safe. */
public final class Query {
    /** Higher priority first, then the older. */
    static final Comparator<Query> PRECEDENCE = Comparator.<Query>comparingInt(query -> query.priority)
            .reversed()
            .thenComparingLong(query -> query.sequence);

    final Group group;
    final Pool pool;
    final int priority;
    final long sequence;
    final List<Member> members = new CopyOnWriteArrayList<>();

    // Written under the admission's monitor.
    volatile boolean holdsGrant;
    long grantBytes;
    long grantedNanos;
    boolean started;
    boolean exempt;

    @Nullable
    CompletableFuture<Void> start;

    /** {@code sequence} is unique in the engine, and grows. */
    public Query(Group group, Pool pool, int priority, long sequence) {
        this.group = group;
        this.pool = pool;
        this.priority = priority;
        this.sequence = sequence;
    }

    public Pool pool() {
        return pool;
    }

    public void add(Member task) {
        members.add(task);
    }

    public void remove(Member task) {
        members.remove(task);
    }

    /** Whether its memory counts against {@code limited}, which is the pool of a query, a group or the engine. */
    boolean isUnder(Pool limited) {
        return pool.isWithin(limited);
    }

    boolean isRunning() {
        return members.stream().anyMatch(task -> task.survey().activity() == Member.Activity.RUNNING);
    }
}
