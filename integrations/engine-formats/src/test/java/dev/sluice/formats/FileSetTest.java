package dev.sluice.formats;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static dev.sluice.formats.internal.storage.CodedErrors.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.formats.internal.storage.MemoryStorage;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Parquet files that DuckDB wrote, in each kind of storage. */
class FileSetTest {
    private static final Engine ENGINE = Engine.builder().threads(2).build();
    private static final int ROW_GROUPS = 3;
    private static final String LARGE_SUMMARY = "[[368640, 368639, 737278, %s]]".formatted("x".repeat(20) + 99999);

    @TempDir
    static Path folder;

    private final MemoryStorage storage = new MemoryStorage();

    @BeforeAll
    static void writeFiles() throws SQLException {
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duckDb.createStatement()) {
            sql.execute("COPY (SELECT i AS a, 2 * i AS b, repeat('x', 20) || i AS c FROM range(368640) t(i)) TO '"
                    + folder.resolve("large.parquet") + "' (COMPRESSION uncompressed)");
            sql.execute(
                    "COPY (FROM (VALUES (1, 2023, 'São Paulo/SP'), (2, 2024, 'a=b+c'), (3, 2024, NULL)) t(id, year, city)) TO '"
                            + folder.resolve("parts") + "' (FORMAT parquet, PARTITION_BY (year, city))");
        }
    }

    @AfterAll
    static void closeEngine() {
        ENGINE.close();
    }

    @Test
    void partitionsThatDuckDbWroteReadBack() {
        Path parts = folder.resolve("parts");

        assertThat(rows(scan(Parquet.table(parts)).orderBy(asc("id"))))
                .isEqualTo("[[1, 2023, São Paulo/SP], [2, 2024, a=b+c], [3, 2024, null]]");
        assertThat(rows(scan(Parquet.table(FileSet.matching(parts, "year=2024/**")))
                        .filter(col("city").isNull())))
                .isEqualTo("[[3, 2024, null]]");
    }

    @Test
    void progressIsKnownBeforeEveryFileIsListed() {
        List<Double> progress = new ArrayList<>();
        try (Task task =
                ENGINE.newTask(scan(Parquet.table(folder.resolve("parts"))).build())) {
            task.forEach(batch -> progress.add(task.progress().orElse(Double.NaN)));
        }

        assertThat(progress).containsExactly(Double.NaN, 1 / 3.0, 2 / 3.0);
    }

    @Test
    void aRowGroupIsOneRequestAndTheFooterIsFetchedOnce() throws IOException {
        Table table = hosted();
        assertThat(storage.requests).hasSize(1);
        storage.requests.clear();

        assertThat(rows(scan(table).aggregate(List.of(), count()))).isEqualTo("[[368640]]");
        assertThat(storage.requests).isEmpty();
        assertThat(rows(scan(table).aggregate(List.of(), max(col("a")), max(col("b")))))
                .isEqualTo("[[368639, 737278]]");
        assertThat(storage.requests).hasSize(ROW_GROUPS);
    }

    @Test
    void rowGroupsLargerThanTheBudgetAreReadUnderASmallLimit() throws IOException {
        for (Table table : List.of(hosted(), Parquet.table(folder.resolve("large.parquet")))) {
            try (Task task = ENGINE.newTask(
                    summary(table).build(),
                    TaskOptions.builder().memoryLimit(32 << 20).build())) {
                assertThat(task.start(2).toRows()).hasToString(LARGE_SUMMARY);
            }
        }
    }

    @Test
    void aCancelGivesUpRequestsAndTheirMemory() throws Exception {
        Table table = hosted();
        storage.fallSilent();
        MemoryStorage.Request first;
        try (Task task = ENGINE.newTask(summary(table).build())) {
            task.start(2);
            first = storage.requests.take();
            assertThat(ENGINE.memory().usedBytes()).isPositive();

            task.cancel();
            task.completion().handle((value, failure) -> true).get(1, TimeUnit.MINUTES);
        }
        assertThat(first.answer()).isCancelled();
        assertThat(storage.requests).allMatch(request -> request.answer().isCancelled());
        assertThat(ENGINE.memory().usedBytes()).isZero();
    }

    @Test
    void aFailedRequestFailsTheTaskWithItsCause() throws Exception {
        Table table = hosted();
        storage.fallSilent();
        try (Task task = ENGINE.newTask(summary(table).build())) {
            var results = task.start(1);
            storage.requests.take().answer().completeExceptionally(new IOException("access denied"));

            assertFails(results::toRows, SOURCE_FAILED, "large.parquet", "access denied");
        }
    }

    @Test
    void aZipFileIsAFolder(@TempDir Path other) throws IOException {
        try (FileSystem zip =
                FileSystems.newFileSystem(other.resolve("a.zip"), Map.of("create", true, "noCompression", true))) {
            Files.copy(folder.resolve("large.parquet"), zip.getPath("large.parquet"));

            assertThat(rows(summary(Parquet.table(zip.getPath("*.parquet"))))).isEqualTo(LARGE_SUMMARY);
        }
    }

    @Test
    void aScanLeavesNoFileOpen() throws IOException {
        Path descriptors = Path.of("/proc/self/fd");
        assumeTrue(Files.isDirectory(descriptors));
        Path file = folder.resolve("large.parquet");
        rows(summary(Parquet.table(file)));

        try (Stream<Path> open = Files.list(descriptors)) {
            assertThat(open.toList()).isNotEmpty().noneMatch(link -> leadsTo(link, file));
        }
    }

    private static boolean leadsTo(Path link, Path file) {
        try {
            return Files.isSameFile(link, file);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    private Table hosted() throws IOException {
        long size = storage.put("large.parquet", Files.readAllBytes(folder.resolve("large.parquet")))
                .size();
        return Parquet.table(FileSet.of(List.of(new FileSet.Entry("large.parquet", size)), storage::read));
    }

    private static PlanBuilder summary(Table table) {
        return scan(table).aggregate(List.of(), count(), max(col("a")), max(col("b")), max(col("c")));
    }

    private static String rows(PlanBuilder plan) {
        try (Task task = ENGINE.newTask(plan.build())) {
            return task.start(2).toRows().toString();
        }
    }
}
