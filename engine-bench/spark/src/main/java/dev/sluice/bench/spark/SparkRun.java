package dev.sluice.bench.spark;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * One run of a query under Spark.
 *
 * @param nanos from the text to the collected rows, planning included
 * @param plan as adaptive execution left it
 * @param peakBytes the most execution memory that Spark counted for any one task
 */
record SparkRun(
        long nanos,
        List<List<@Nullable Object>> rows,
        String plan,
        Coverage coverage,
        long peakBytes,
        long spilledBytes) {

    static SparkRun of(SparkSession spark, String sql, boolean withSluice) throws TimeoutException {
        spark.conf().set("spark.sluice.enabled", withSluice);
        SparkContext context = spark.sparkContext();
        TaskMemory memory = new TaskMemory();
        context.addSparkListener(memory);
        try {
            long start = System.nanoTime();
            Dataset<Row> query = spark.sql(sql);
            List<Row> rows = query.collectAsList();
            long nanos = System.nanoTime() - start;

            // This also keeps Spark's bookkeeping for one run out of the next one's time.
            context.listenerBus().waitUntilEmpty();
            SparkPlan plan = query.queryExecution().executedPlan();
            return new SparkRun(
                    nanos,
                    rows.stream().map(SparkRun::values).toList(),
                    plan.treeString(),
                    Coverage.of(plan),
                    memory.peakBytes.get(),
                    memory.spilledBytes.get());
        } finally {
            context.removeSparkListener(memory);
        }
    }

    /** Rows must be equal and in the same order, and decimals of the same scale. */
    Optional<String> differenceFrom(SparkRun plain) {
        if (rows.size() != plain.rows.size()) {
            return Optional.of(rows.size() + " rows, but plain Spark has " + plain.rows.size());
        }
        return IntStream.range(0, rows.size())
                .filter(row -> !rows.get(row).equals(plain.rows.get(row)))
                .mapToObj(row ->
                        "row " + (row + 1) + " is " + rows.get(row) + ", but plain Spark has " + plain.rows.get(row))
                .findFirst();
    }

    private static List<@Nullable Object> values(Row row) {
        return IntStream.range(0, row.size()).mapToObj(row::get).toList();
    }

    private static final class TaskMemory extends SparkListener {
        final AtomicLong peakBytes = new AtomicLong();
        final AtomicLong spilledBytes = new AtomicLong();

        @Override
        public void onTaskEnd(SparkListenerTaskEnd end) {
            TaskMetrics metrics = end.taskMetrics();
            if (metrics != null) {
                peakBytes.accumulateAndGet(
                        metrics.peakOnHeapExecutionMemory() + metrics.peakOffHeapExecutionMemory(), Math::max);
                spilledBytes.addAndGet(metrics.diskBytesSpilled());
            }
        }
    }
}
