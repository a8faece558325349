package dev.sluice.bench.runtime;

import static dev.sluice.bench.runtime.Workloads.check;
import static java.util.Objects.requireNonNull;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What tasks cost while each waits for its table's first answer. Everything of a task's is counted, its reader too. */
final class BlockedTasks {
    private static final int WARM_UP_TASKS = 500;

    private final PlanNode plan =
            Workloads.revenueByRegion(new Workloads.SalesTable((split, scan) -> new LateSource(scan)));
    private final ForkJoinPool pool =
            new ForkJoinPool(Workloads.THREADS, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true);

    private record Usage(long threads, long heapBytes, long poolBytes) {}

    private record Query(Task task, CompletableFuture<Void> answer, CompletableFuture<Long> rows) {}

    private BlockedTasks() {}

    static List<Figure> measure(int count) {
        BlockedTasks benchmark = new BlockedTasks();
        try (Engine engine = Engine.builder().pool(benchmark.pool).build()) {
            benchmark.block(engine, Math.min(count, WARM_UP_TASKS));
            Usage idle = benchmark.usage(engine);
            Usage blocked = benchmark.block(engine, count);
            String tasks = count + " tasks";
            return List.of(
                    new Figure("blocked: extra threads", (double) (blocked.threads - idle.threads), 0, "", tasks),
                    new Figure(
                            "blocked: heap for each task",
                            (blocked.heapBytes - idle.heapBytes) / 1000.0 / count,
                            20,
                            "KB",
                            tasks + ", and " + blocked.poolBytes / count + " bytes each off the heap"));
        } finally {
            benchmark.pool.shutdown();
        }
    }

    /** Gives the usage while all are blocked, and then lets them finish. */
    private Usage block(Engine engine, int count) {
        List<Query> queries = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            CompletableFuture<Void> answer = new CompletableFuture<>();
            Task task = engine.newTask(
                    plan,
                    TaskOptions.builder()
                            .attribute(CompletableFuture.class, answer)
                            .build());
            queries.add(new Query(task, answer, Workloads.run(task)));
        }
        Usage usage = usage(engine);
        for (Query query : queries) {
            check(query.task.stats().blockedDrivers() > 0, "a task was not blocked");
            query.answer.complete(null);
            check(query.rows.join() > 0, "a task gave no rows");
        }
        return usage;
    }

    /** The pool's own threads are left out, since it starts and retires them as it likes. */
    private Usage usage(Engine engine) {
        check(pool.awaitQuiescence(1, TimeUnit.MINUTES), "the drivers did not come to rest");
        ManagementFactory.getMemoryMXBean().gc();
        return new Usage(
                ManagementFactory.getThreadMXBean().getThreadCount() - Math.min(pool.getPoolSize(), Workloads.THREADS),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                engine.memory().usedBytes());
    }

    /** Gives one small batch, after the future that its task carries. */
    private static final class LateSource implements BatchSource {
        private final ScanContext scan;
        private final CompletableFuture<?> answer;
        private boolean given;

        LateSource(ScanContext scan) {
            this.scan = scan;
            this.answer = requireNonNull(scan.task().attribute(CompletableFuture.class));
        }

        @Override
        public @Nullable CompletableFuture<?> isBlocked() {
            return answer.isDone() ? null : answer;
        }

        @Override
        public @Nullable Batch next() {
            if (given) {
                return null;
            }
            given = true;
            return Workloads.sales(scan.memory(), new SplittableRandom(1), 25);
        }
    }
}
