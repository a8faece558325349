package dev.sluice.spark.internal.scan;

import static dev.sluice.spark.LocalSpark.assertSameInOrder;
import static dev.sluice.spark.LocalSpark.nodeNames;
import static dev.sluice.spark.LocalSpark.session;
import static dev.sluice.spark.LocalSpark.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.task.Task;
import java.io.Serializable;
import java.nio.file.Path;
import org.apache.spark.SparkThrowable;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.InputMetrics;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of scans share: a folder of files, which are read as the view {@code t}. */
abstract class ScanFixture {
    @TempDir
    Path folder;

    /** What a task had counted by the end of its table. */
    record Counts(long filesReadBySpark, long records, long bytes) implements Serializable {
        Counts plus(Counts other) {
            return new Counts(filesReadBySpark + other.filesReadBySpark, records + other.records, bytes + other.bytes);
        }
    }

    static DataFrameWriter<Row> writer(String query) {
        return session().sql(query).coalesce(1).write().mode("append");
    }

    /** Adds one file to the folder. */
    void write(String query, String... settings) {
        run(() -> writer(query).parquet(folder.toString()), settings);
    }

    void view(String schema) {
        session().read().schema(schema).parquet(folder.toString()).createOrReplaceTempView("t");
    }

    void view() {
        session().read().parquet(folder.toString()).createOrReplaceTempView("t");
    }

    static void run(Runnable action, String... settings) {
        with(
                () -> {
                    action.run();
                    return null;
                },
                settings);
    }

    /** Checks the rows and their order against Spark's, and how many files were left to its reader. */
    static Counts assertScanned(String query, int filesReadBySpark) {
        assertThat(nodeNames(assertSameInOrder(query))).contains("SluiceScan");
        Counts counts = ParquetScans.tables(scanOf(query))
                .toJavaRDD()
                .map(ScanFixture::count)
                .reduce(Counts::plus);
        assertThat(counts.filesReadBySpark).isEqualTo(filesReadBySpark);
        return counts;
    }

    static void assertFailsAlike(String query, String condition) {
        for (String enabled : new String[] {"false", "true"}) {
            Throwable thrown =
                    catchThrowable(() -> with(() -> session().sql(query).collect(), "spark.sluice.enabled", enabled));
            assertThat(thrown)
                    .isInstanceOfSatisfying(
                            SparkThrowable.class,
                            error -> assertThat(error.getCondition())
                                    .as("%s", thrown)
                                    .startsWith(condition));
        }
    }

    static FileSourceScanExec scanOf(String query) {
        return (FileSourceScanExec) session()
                .sql(query)
                .queryExecution()
                .sparkPlan()
                .collectLeaves()
                .head();
    }

    private static Counts count(Table table) {
        try (Engine engine = Engine.create();
                Task task = engine.newTask(PlanBuilder.scan(table).build())) {
            task.forEach(batch -> {});
        }
        InputMetrics input = TaskContext.get().taskMetrics().inputMetrics();
        return new Counts(((FilesTable) table).filesReadBySpark(), input.recordsRead(), input.bytesRead());
    }
}
