package dev.sluice.bench.runtime;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.type.Type.BIGINT;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.memory.MemoryPool;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** The seeded rows and the small query that the runtime's benchmarks share. */
final class Workloads {
    static final int THREADS = 2;
    static final int BATCH_ROWS = 4096;

    /** {@code id} is random and so all but unique, {@code region} has 16 values, and {@code amount} 1,000. */
    static final RowType SALES = RowType.of("id", BIGINT, "region", BIGINT, "amount", BIGINT);

    private Workloads() {}

    /** A table of sales that is read through {@code snapshot}. */
    record SalesTable(TableSnapshot snapshot) implements Table {
        @Override
        public RowType rowType() {
            return SALES;
        }
    }

    static Engine newEngine() {
        return Engine.builder().threads(THREADS).build();
    }

    static Batch sales(MemoryPool pool, SplittableRandom random, int rows) {
        return Batch.of(
                SALES,
                rows,
                List.of(
                        column(pool, random, rows, Long.MAX_VALUE),
                        column(pool, random, rows, 16),
                        column(pool, random, rows, 1000)));
    }

    static MemoryTable salesTable(Engine engine, int rows) {
        SplittableRandom random = new SplittableRandom(1);
        try (MemoryTable.Builder table = MemoryTable.builder(SALES)) {
            for (int left = rows; left > 0; left -= BATCH_ROWS) {
                table.append(sales(engine.memory(), random, Math.min(left, BATCH_ROWS)));
            }
            return table.build();
        }
    }

    /** A scan, a filter, an aggregation and a sort. */
    static PlanNode revenueByRegion(Table sales) {
        return PlanBuilder.scan(sales)
                .filter(col("amount").gt(10))
                .aggregate(
                        List.of("region"),
                        count().as("sales"),
                        sum(col("amount")).as("revenue"))
                .orderBy(desc("revenue"))
                .build();
    }

    /** Starts the task on every thread, with a reader that is never behind; gives the number of its rows. */
    static CompletableFuture<Long> run(Task task) {
        AtomicLong rows = new AtomicLong();
        return task.start(THREADS)
                .consume(Runnable::run, batch -> {
                    rows.addAndGet(batch.rowCount());
                    batch.close();
                    return CompletableFuture.completedFuture(null);
                })
                .thenApply(done -> rows.get());
    }

    /** A figure from a run that did not do its work must not be printed. */
    static void check(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalStateException(otherwise);
        }
    }

    private static Column column(MemoryPool pool, SplittableRandom random, int rows, long bound) {
        long[] values = new long[rows];
        Arrays.setAll(values, row -> random.nextLong(bound));
        return Column.ofLongs(pool, BIGINT, values, null, rows);
    }
}
