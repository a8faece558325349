package dev.sluice.bench.memory;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.error.ErrorCode.DEADLINE_EXCEEDED;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.ResourceGroup;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;

/**
 * One group keeps many queries running that each want the whole of the engine's memory, while a quiet group runs one modest
 * query after another. Neither group has a limit of its own, so only arbitration and the scheduler protect the quiet one.
 */
final class Flood {
    private static final int FLOODING_CLIENTS = 16;
    private static final List<HungryQuery> HUNGRY = List.of(HungryQuery.values());
    private static final long QUIET_ROWS = 4_000_000;
    private static final int QUIET_KEY_MODULUS = 5_000;
    private static final double MAX_SHARE_OVER_DUE = 1.2;

    private final Engine engine;
    private final int threads;
    private final long end;
    private final List<String> problems = new CopyOnWriteArrayList<>();

    private Flood(Engine engine, int threads, double seconds) {
        this.engine = engine;
        this.threads = threads;
        this.end = System.nanoTime() + (long) (seconds * 1e9);
    }

    /** The flooding group's weight is 1. An unrecorded run, a fifth as long, comes first. */
    static Finding measure(long limit, int quietWeight, double seconds, int threads) {
        try (Engine engine =
                Engine.builder().threads(threads).memoryLimit(limit).build()) {
            Finding warmUp = new Flood(engine, threads, seconds / 5).run(limit, quietWeight);
            return warmUp.problems().isEmpty() ? new Flood(engine, threads, seconds).run(limit, quietWeight) : warmUp;
        }
    }

    private Finding run(long limit, int quietWeight) {
        Tenant quiet =
                new Tenant(ResourceGroup.builder("quiet").cpuWeight(quietWeight).build(), false);
        Tenant flood = new Tenant(ResourceGroup.builder("flood").build(), true);
        long hungryRows = limit / RandomRows.ROW_BYTES;
        Clients.runTogether(FLOODING_CLIENTS + 1, client -> {
            if (client == FLOODING_CLIENTS) {
                quiet.repeat(modestQuery(), QUIET_ROWS);
            } else {
                HungryQuery query = HUNGRY.get(client % HUNGRY.size());
                flood.repeat(
                        query.plan(hungryRows)
                                .aggregate(List.of(), count().as("rows"))
                                .build(),
                        hungryRows);
            }
        });
        double floodShare =
                flood.driverNanos.doubleValue() / Math.max(1, flood.driverNanos.sum() + quiet.driverNanos.sum());
        Map<String, Number> figures = new LinkedHashMap<>();
        figures.put("limitBytes", limit);
        figures.put("peakBytes", engine.memory().peakBytes());
        quiet.report(figures, 1 - floodShare);
        flood.report(figures, floodShare);
        return new Finding(
                "flood " + quietWeight + ":1",
                problems,
                figures,
                Map.of("quietFailed", 0, "floodShare", MAX_SHARE_OVER_DUE / (quietWeight + 1)));
    }

    private static PlanNode modestQuery() {
        return PlanBuilder.scan(new RandomRows(QUIET_ROWS))
                .project(col("key").modulo(QUIET_KEY_MODULUS).as("bucket"))
                .aggregate(List.of("bucket"), count().as("rows"))
                .aggregate(List.of(), sum(col("rows")).as("rows"))
                .build();
    }

    /** A group and its totals. Thread-safe. */
    private final class Tenant {
        private final ResourceGroup group;
        private final boolean mayRunOutOfMemory;
        private final LongAdder driverNanos = new LongAdder();
        private final LongAdder finished = new LongAdder();
        private final LongAdder failed = new LongAdder();

        Tenant(ResourceGroup group, boolean mayRunOutOfMemory) {
            this.group = group;
            this.mayRunOutOfMemory = mayRunOutOfMemory;
        }

        /** Runs a query that counts rows, again and again. The run that the end cuts short adds only its time. */
        void repeat(PlanNode plan, long rightCount) {
            for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
                TaskOptions options = TaskOptions.builder()
                        .group(group)
                        .deadline(Duration.ofNanos(left))
                        .build();
                try (Task task = engine.newTask(plan, options)) {
                    read(task, rightCount);
                    task.completion().join();
                    // Operators' time, unlike a driver's time on a thread, has their spilling in it.
                    task.stats()
                            .nodes()
                            .forEach(node -> driverNanos.add(node.time().toNanos()));
                }
            }
        }

        private void read(Task task, long rightCount) {
            try {
                Object count = task.start(threads).toRows().get(0).get(0);
                finished.increment();
                if (((Number) Objects.requireNonNull(count)).longValue() != rightCount) {
                    problems.add(group + " counted " + count + " rows, but " + rightCount + " are right");
                }
            } catch (SluiceException e) {
                if (e.code() != DEADLINE_EXCEEDED) {
                    failed.increment();
                    if (e.code() != MEMORY_LIMIT || !mayRunOutOfMemory) {
                        problems.add(group + ": " + e);
                    }
                }
            }
        }

        void report(Map<String, Number> figures, double share) {
            figures.put(group.name() + "Finished", finished.sum());
            figures.put(group.name() + "Failed", failed.sum());
            figures.put(group.name() + "DriverSeconds", driverNanos.sum() / 1e9);
            figures.put(group.name() + "Share", share);
        }
    }
}
