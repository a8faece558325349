package dev.sluice.formats;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.PlanBuilder.scan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files are read and written beside operators that would take the whole of a low memory limit. */
class SpillingTest {
    private static final long ROWS = 240_000;
    private static final List<Object> TOTALS = List.of(ROWS, BigDecimal.valueOf(ROWS * (ROWS - 1) / 2));
    private static final TaskOptions TIGHT =
            TaskOptions.builder().memoryLimit(32 << 20).build();

    @TempDir
    static Path folder;

    private static Engine engine;

    /** The text does not compress, and makes Parquet pages and Arrow buffers of about 2 and 4 MB. */
    @BeforeAll
    static void write() throws SQLException {
        engine = Engine.create();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute(
                    "CREATE TABLE t AS SELECT i AS id, sha256(i::VARCHAR) AS text, md5(i::VARCHAR) AS tag FROM range("
                            + ROWS + ") AS r(i)");
            statement.execute("COPY t TO '" + folder.resolve("parquet") + "' (FORMAT parquet, ROW_GROUP_SIZE 60000)");
            statement.execute("COPY t TO '" + folder.resolve("csv") + "' (FORMAT csv)");
        }
        PlanBuilder toArrow =
                scan(table("parquet", "")).then(ArrowFiles.fileFormat().writeTo(folder.resolve("arrow")));
        try (Task task = engine.newTask(
                toArrow.build(), TaskOptions.builder().batchRows(60_000).build())) {
            task.toRows();
        }
    }

    @AfterAll
    static void close() {
        engine.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "arrow"})
    void anAggregationSpillsForItsScan(String format) {
        PlanBuilder groups = scan(table(format, ""))
                .aggregate(List.of("text", "tag"), sum(col("id")).as("id"));
        assertThat(spilling(totals(groups))).isEqualTo(TOTALS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "arrow"})
    void aSortSpillsForItsScanAndForTheWriteAboveIt(String format) {
        OutputFormat output = switch (format) {
            case "parquet" -> Parquet.format();
            case "csv" -> Csv.format();
            default -> ArrowFiles.fileFormat();
        };
        PlanBuilder sorted = scan(table(format, "")).orderBy(asc("text"));
        assertThat(spilling(sorted.then(output.writeTo(folder.resolve("sorted-" + format)))))
                .containsExactly(ROWS);

        try (Task task = engine.newTask(totals(scan(table(format, "sorted-"))).build())) {
            assertThat(task.toRows()).containsExactly(TOTALS);
        }
    }

    private static PlanBuilder totals(PlanBuilder rows) {
        return rows.aggregate(List.of(), count(), sum(col("id")));
    }

    private static List<Object> spilling(PlanBuilder plan) {
        try (Task task = engine.newTask(plan.build(), TIGHT)) {
            List<Object> row = task.start(2).toRows().get(0);
            assertThat(task.stats().spilledBytes()).isPositive();
            return row;
        }
    }

    private static Table table(String format, String prefix) {
        Path path = folder.resolve(prefix + format);
        return switch (format) {
            case "parquet" -> Parquet.table(path);
            case "csv" -> Csv.table(path);
            default -> ArrowFiles.table(path);
        };
    }
}
