package dev.sluice.formats.internal.parquet.read;

import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.PlanBuilder.scan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.formats.Parquet;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns that are decoded only for the rows that filters leave must have what a full read has in those rows. */
class LateDecodingTest {
    private static final int ROWS = 12_000;
    private static final String QUERY = """
            SELECT i AS id, (hash(i) % 100)::INTEGER AS percent,
                CASE WHEN hash(i + 1) % 7 > 0 THEN 'tag' || hash(i + 2) % 20 END AS tag,
                CASE WHEN hash(i + 3) % 3 > 0 THEN 'text ' || hash(i) END AS text,
                CASE WHEN i // 3000 <> 1 THEN (hash(i + 4) % 100000)::DOUBLE / 8 END AS score,
                CASE WHEN i % 11 > 0 THEN (i % 50)::DECIMAL(30, 2) END AS wide,
                CASE WHEN i % 13 > 0 THEN hash(i + 5) % 2 = 0 END AS flag,
                CASE WHEN i % 5 > 0 THEN [{'n': k, 's': nullif(k % 3, 0)::VARCHAR} FOR k IN range(i % 4)] END AS items
            FROM range(12000) AS t(i)""";

    @TempDir
    static Path folder;

    private static Engine engine;

    @BeforeAll
    static void write() throws SQLException {
        engine = Engine.create();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            for (String version : List.of("v1", "v2")) {
                statement.execute("COPY (" + QUERY + ") TO '" + folder.resolve(version)
                        + "' (FORMAT parquet, PARQUET_VERSION " + version + ")");
            }
            statement.execute("COPY (SELECT repeat('x', 20000) || i AS text FROM range(3000) AS t(i)) TO '"
                    + folder.resolve("long") + "' (FORMAT parquet, ROW_GROUP_SIZE 2048)");
        }
    }

    @AfterAll
    static void close() {
        engine.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"v1", "v2", "pages"})
    void filteredRowsAreThoseOfAFullRead(String file) {
        if (file.equals("pages")) {
            rows(scan(Parquet.table(folder.resolve("v1"))).then(Parquet.format().writeTo(folder.resolve(file))));
        }
        PlanBuilder parquet = scan(Parquet.table(folder.resolve(file)));
        List<List<Object>> all = rows(parquet);
        assertThat(all).hasSize(ROWS).isEqualTo(rows(scan(Parquet.table(folder.resolve("v1")))));
        PlanBuilder memory = PlanBuilder.values(parquet.outputType(), all);

        for (Expression filter : List.of(
                col("percent").eq(3),
                col("percent").lt(70),
                col("percent").lt(95),
                col("tag").isNull(),
                col("tag").in("tag1", "tag7").and(col("percent").ge(50)),
                col("text")
                        .gt("text 5")
                        .and(col("flag").eq(true))
                        .and(col("tag").isNotNull()),
                col("score").isNull().and(col("wide").lt(10)),
                col("score").between(100.0, 200.0),
                col("id").in(0L, 255L, 256L, 9000L, ROWS - 1L))) {
            assertThat(rows(parquet.filter(filter)))
                    .as("%s", filter)
                    .isNotEmpty()
                    .isEqualTo(rows(memory.filter(filter)));
        }
    }

    @Test
    void rowsThatAFilterRejectsNeverReachTheEngine() {
        PlanNode plan = scan(Parquet.table(folder.resolve("v1")))
                .filter(col("tag").eq("tag3"))
                .build();
        try (Task task = engine.newTask(plan)) {
            int found = task.toRows().size();

            assertThat(found).isBetween(1, ROWS / 10);
            assertThat(task.stats().nodes())
                    .anySatisfy(node -> assertThat(node.counters()).containsEntry("rowsRead", (long) found));
        }
    }

    @Test
    void batchesOfLongStringsAreCutByBytes() {
        PlanNode plan = scan(Parquet.table(folder.resolve("long")))
                .aggregate(List.of(), count(), sum(call("length", col("text"))))
                .build();
        try (Task task =
                engine.newTask(plan, TaskOptions.builder().memoryLimit(80 << 20).build())) {
            assertThat(task.toRows()).containsExactly(List.of(3000L, 3000L * 20_004 - 1110));
        }
    }

    private static List<List<Object>> rows(PlanBuilder plan) {
        try (Task task = engine.newTask(plan.build())) {
            return task.toRows();
        }
    }
}
