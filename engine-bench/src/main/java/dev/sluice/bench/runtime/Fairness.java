package dev.sluice.bench.runtime;

import static dev.sluice.bench.runtime.Workloads.check;

import dev.sluice.Engine;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** How long a short query takes, from {@code newTask} to its last row, while endless ones want every thread. */
final class Fairness {
    private static final int ENDLESS_QUERIES = 8;
    /** About a millisecond's worth on two threads; the time that it takes alone is printed beside the figure. */
    private static final int SHORT_QUERY_ROWS = 80_000;

    /** A pause of up to this comes before each trial, so that it meets the others' slices at any point. */
    private static final long MAX_PAUSE_NANOS = 2_000_000;

    private Fairness() {}

    static List<Figure> measure(Effort effort) {
        try (Engine engine = Workloads.newEngine();
                MemoryTable sales = Workloads.salesTable(engine, SHORT_QUERY_ROWS)) {
            PlanNode shortQuery = Workloads.revenueByRegion(sales);
            PlanNode endlessQuery = Workloads.revenueByRegion(new Workloads.SalesTable(new EndlessSales()));
            SplittableRandom random = new SplittableRandom(1);
            Effort brief = new Effort(effort.trials(), effort.seconds() / 4);
            // The compiler's threads compete with the endless queries, so the code is warmed without them first.
            brief.measure(() -> time(engine, shortQuery, random));

            List<Task> endless = new ArrayList<>();
            List<CompletableFuture<Long>> readers = new ArrayList<>();
            for (int i = 0; i < ENDLESS_QUERIES; i++) {
                endless.add(engine.newTask(endlessQuery));
                readers.add(Workloads.run(endless.get(i)));
            }
            Samples beside = effort.measure(() -> time(engine, shortQuery, random));
            check(readers.stream().noneMatch(CompletableFuture::isDone), "an endless query ended");
            endless.forEach(Task::close);
            Samples alone = brief.measure(() -> time(engine, shortQuery, random));

            String details = String.format(Locale.ROOT, "%s; alone, median %.2f ms", beside, alone.millisAt(50));
            return List.of(new Figure("fairness: short query, p99", beside.millisAt(99), 10, "ms", details));
        }
    }

    private static OptionalLong time(Engine engine, PlanNode query, SplittableRandom random) {
        LockSupport.parkNanos(random.nextLong(MAX_PAUSE_NANOS));
        long start = System.nanoTime();
        try (Task task = engine.newTask(query)) {
            check(Workloads.run(task).join() > 0, "the short query gave no rows");
            return OptionalLong.of(System.nanoTime() - start);
        }
    }

    /** A split without end for each thread. */
    private static final class EndlessSales implements TableSnapshot {
        @Override
        public SplitSource splits(ScanContext scan) {
            return SplitSource.of(Collections.nCopies(Workloads.THREADS, Split.WHOLE_TABLE));
        }

        @Override
        public BatchSource open(Split split, ScanContext scan) {
            SplittableRandom random = new SplittableRandom(1);
            return () -> Workloads.sales(scan.memory(), random, Workloads.BATCH_ROWS);
        }
    }
}
