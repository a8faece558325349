package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.arbitration.Arbitrator;
import dev.sluice.internal.arbitration.Group;
import dev.sluice.internal.arbitration.Query;
import dev.sluice.internal.driver.TaskMemory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.scheduler.PoolScheduler;
import dev.sluice.internal.scheduler.Scheduler;
import dev.sluice.task.ResourceGroup;
import dev.sluice.task.TaskOptions;
import java.util.HashMap;
import java.util.Map;

/**
 * The groups and queries that an engine's tasks belong to. Each is opened by its first task and closed with its last, so a
 * host registers nothing. Thread-safe.
 */
final class Accounts {
    /** Groups without tasks are kept up to this many, since the next task of one usually comes soon. */
    private static final int MIN_SWEEP_SIZE = 64;

    private final Pool engine;
    private final PoolScheduler scheduler;
    private final Arbitrator arbitrator;

    // Guarded by this, as are the counts in them.
    private final Map<ResourceGroup, GroupAccount> groups = new HashMap<>();
    private final Map<String, QueryAccount> queriesById = new HashMap<>();
    private int sweepSize = MIN_SWEEP_SIZE;
    private long lastTaskId;

    private static final class GroupAccount {
        final Group group;
        final Scheduler share;
        int queries;

        GroupAccount(Group group, Scheduler share) {
            this.group = group;
            this.share = share;
        }
    }

    private static final class QueryAccount {
        final GroupAccount owner;
        final TaskMemory memory;
        final TaskOptions options;
        int tasks;

        QueryAccount(GroupAccount owner, TaskMemory memory, TaskOptions options) {
            this.owner = owner;
            this.memory = memory;
            this.options = options;
        }
    }

    /** One task's place. */
    final class Seat {
        private final QueryAccount account;
        private final Pool pool;
        private final long taskId;

        private Seat(QueryAccount account, Pool pool, long taskId) {
            this.account = account;
            this.pool = pool;
            this.taskId = taskId;
        }

        long taskId() {
            return taskId;
        }

        Pool pool() {
            return pool;
        }

        TaskMemory memory() {
            return account.memory;
        }

        /** Closes the task's pool, and lets others have what it held. */
        void leave() {
            pool.close();
            if (isLastToLeave(account)) {
                account.memory.query().pool().close();
                arbitrator.ended(account.memory.query());
            }
            arbitrator.reconsider();
        }
    }

    Accounts(Pool engine, PoolScheduler scheduler, Arbitrator arbitrator) {
        this.engine = engine;
        this.scheduler = scheduler;
        this.arbitrator = arbitrator;
    }

    synchronized Seat seat(TaskOptions options) {
        String name = "task " + ++lastTaskId + (options.label().isEmpty() ? "" : " \"" + options.label() + "\"");
        String id = options.queryId().orElse(null);
        QueryAccount account = id == null
                ? open(name, options)
                : queriesById.computeIfAbsent(id, key -> open("query \"" + key + "\"", options));
        Pool queryPool = account.memory.query().pool();
        checkAgrees(options, account.options, queryPool);
        account.tasks++;
        return new Seat(account, id == null ? queryPool : queryPool.child(name), lastTaskId);
    }

    private QueryAccount open(String name, TaskOptions options) {
        GroupAccount owner = accountOf(options.group());
        owner.queries++;
        Pool pool = owner.group.pool().queryChild(name, options.memoryLimit());
        Query query = new Query(owner.group, pool, options.priority(), lastTaskId);
        return new QueryAccount(owner, new TaskMemory(arbitrator, query, owner.share), options);
    }

    private GroupAccount accountOf(ResourceGroup group) {
        if (groups.size() >= sweepSize) {
            groups.values().removeIf(Accounts::closeIfUnused);
            sweepSize = Math.max(MIN_SWEEP_SIZE, 2 * groups.size());
        }
        return groups.computeIfAbsent(
                group,
                key -> new GroupAccount(
                        new Group(engine.child(key, key.memoryLimit()), key.cpuWeight(), key.maxRunningQueries()),
                        scheduler.share(key.cpuWeight())));
    }

    /** Batches that outlive their queries still count against the group. */
    private static boolean closeIfUnused(GroupAccount account) {
        boolean unused = account.queries == 0 && account.group.pool().usedBytes() == 0;
        if (unused) {
            account.group.pool().close();
        }
        return unused;
    }

    private synchronized boolean isLastToLeave(QueryAccount account) {
        if (--account.tasks > 0) {
            return false;
        }
        account.options.queryId().ifPresent(queriesById::remove);
        account.owner.queries--;
        return true;
    }

    private static void checkAgrees(TaskOptions options, TaskOptions first, Pool query) {
        if (options.memoryLimit() != first.memoryLimit()
                || options.priority() != first.priority()
                || !options.group().equals(first.group())) {
            throw new SluiceException(
                    INVALID_ARGUMENT,
                    "all tasks of " + query.name() + " need the same memoryLimit, group and priority");
        }
    }
}
