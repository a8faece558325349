package dev.sluice.bench.runtime;

import static dev.sluice.bench.runtime.Workloads.check;
import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.sum;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** The time from calling {@code cancel} until the caller sees the completion, at moments spread evenly over a whole run. */
final class Cancels {
    private static final int FULL_RUNS = 3;

    private final Engine engine;
    private final PlanNode plan;
    private final SplittableRandom random = new SplittableRandom(1);
    private long runNanos = Long.MAX_VALUE;
    private long peakBytes;

    private Cancels(Engine engine, PlanNode plan) {
        this.engine = engine;
        this.plan = plan;
    }

    static PlanBuilder scan(Table sales) {
        return PlanBuilder.scan(sales).filter(col("id").modulo(7).eq(col("region")));
    }

    /** Every row finds itself, in a build side as large as the table. */
    static PlanBuilder join(Table sales) {
        PlanBuilder build = PlanBuilder.scan(sales)
                .project(col("id").as("same"), col("amount").as("paid"));
        return PlanBuilder.scan(sales).join(build, "id", "same");
    }

    /** A group for each row. */
    static PlanBuilder aggregation(Table sales) {
        return PlanBuilder.scan(sales)
                .aggregate(
                        List.of("id"), count().as("sales"), sum(col("amount")).as("revenue"));
    }

    static PlanBuilder sort(Table sales) {
        return PlanBuilder.scan(sales).orderBy(asc("id"));
    }

    static List<Figure> measure(String name, Function<Table, PlanBuilder> query, int rows, Effort effort) {
        try (Engine engine = Workloads.newEngine();
                MemoryTable sales = Workloads.salesTable(engine, rows)) {
            Cancels benchmark = new Cancels(engine, query.apply(sales).build());
            for (int run = 0; run < FULL_RUNS; run++) {
                benchmark.runToTheEnd();
            }
            Samples trials = effort.measure(benchmark::cancelOnce);
            String details = String.format(
                    Locale.ROOT,
                    "%s; a whole run takes %d ms and %d MiB",
                    trials,
                    benchmark.runNanos / 1_000_000,
                    benchmark.peakBytes >> 20);
            return List.of(new Figure(name + ": p99", trials.millisAt(99), 10, "ms", details));
        }
    }

    private void runToTheEnd() {
        long start = System.nanoTime();
        try (Task task = engine.newTask(plan)) {
            check(Workloads.run(task).join() > 0, "the query gave no rows");
            runNanos = Math.min(runNanos, System.nanoTime() - start);
            peakBytes = task.stats().peakBytes();
        }
    }

    /** A task that finished before it could be cancelled does not count. */
    private OptionalLong cancelOnce() {
        try (Task task = engine.newTask(plan)) {
            long moment = System.nanoTime() + random.nextLong(runNanos);
            CompletableFuture<Boolean> readerDone = Workloads.run(task).handle((rows, cancelled) -> true);
            while (moment - System.nanoTime() > 0) {
                LockSupport.parkNanos(moment - System.nanoTime());
            }
            long start = System.nanoTime();
            task.cancel();
            TaskState outcome = task.completion().join();
            long nanos = System.nanoTime() - start;
            readerDone.join();
            check(engine.memory().usedBytes() == 0, "a complete task still held memory");
            check(outcome != TaskState.FAILED, "the query failed: " + task.error());
            return outcome == TaskState.CANCELED ? OptionalLong.of(nanos) : OptionalLong.empty();
        }
    }
}
