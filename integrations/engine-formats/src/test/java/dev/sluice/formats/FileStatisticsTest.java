package dev.sluice.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableStatistics;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileStatisticsTest {
    @TempDir
    Path folder;

    @Test
    void parquetGivesRowsAndBoundsAndTheSizeOfItsDictionaries() {
        TableStatistics statistics = Parquet.table(write(Parquet.format(Parquet.Codec.SNAPPY, 10_000), 50_000))
                .statistics();

        assertThat(statistics.rowCount()).hasValue(50_000);
        assertThat(statistics.min("region")).hasValue("region 0");
        assertThat(statistics.max("basket")).hasValue(4999);
        assertThat(statistics.distinctCount("region")).hasValue(7);
        assertThat(statistics.distinctCount("basket")).hasValue(5000);
        assertThat(statistics.distinctCount("product").orElseThrow()).isCloseTo(3000L, withinPercentage(2));
    }

    @Test
    void parquetGivesTheCountsOfItsWriterAndNoOthers() throws SQLException {
        Path file = folder.resolve("counted.parquet");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckDb.createStatement()) {
            statement.execute("COPY (SELECT i AS id, i % 11 AS few, i // 100000 AS sorted FROM range(300000) t(i)) TO '"
                    + file + "'");
        }

        TableStatistics statistics = Parquet.table(file).statistics();

        assertThat(statistics.distinctCount("few")).hasValue(11);
        assertThat(statistics.distinctCount("sorted")).hasValue(3);
        assertThat(statistics.distinctCount("id")).isEmpty();
        assertThat(statistics.max("id")).hasValue(299_999L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void arrowRowsAreCountedInASmallFileAndEstimatedInALargeOne(boolean stream) {
        OutputFormat format = stream ? ArrowFiles.streamFormat() : ArrowFiles.fileFormat();

        assertThat(ArrowFiles.table(write(format, 5000)).statistics().rowCount())
                .hasValue(5000);
        assertThat(ArrowFiles.table(write(format, 100_000))
                        .statistics()
                        .rowCount()
                        .orElseThrow())
                .isCloseTo(100_000L, withinPercentage(5));
    }

    @Test
    void csvRowsAreCountedInASmallFileAndEstimatedInALargeOne() {
        assertThat(Csv.table(write(Csv.format(), 5000)).statistics().rowCount()).hasValue(5000);
        assertThat(Csv.table(write(Csv.format(), 300_000))
                        .statistics()
                        .rowCount()
                        .orElseThrow())
                .isCloseTo(300_000L, withinPercentage(5));
    }

    @Test
    void manyFilesAreSampledAndTheirFoldersAllCounted() throws IOException {
        for (int day = 1; day <= 30; day++) {
            writeDay(day, "n\n1\n2\n3\n");
        }
        Table table = Csv.table(folder);
        assertThat(table.statistics().rowCount()).hasValue(90);
        assertThat(table.statistics()).isSameAs(table.statistics());

        writeDay(31, "n\n1\n2\n3\n");

        assertThat(table.statistics().rowCount()).hasValue(93);
        assertThat(table.statistics().distinctCount("day")).hasValue(31);
        assertThat(table.statistics().max("day")).hasValue(31L);
    }

    @Test
    void aFileThatCannotBeReadIsLeftForTheScanToReport() throws IOException {
        Path file = write(Parquet.format(), 10);
        Table table = Parquet.table(file);

        Files.writeString(file, "no longer Parquet");

        assertThat(table.statistics().rowCount()).isEmpty();
    }

    /** The file is made old, since nothing is remembered of one that has only just been written. */
    private void writeDay(int day, String text) throws IOException {
        Path file = Files.createDirectory(folder.resolve("day=" + day)).resolve("part.csv");
        Files.setLastModifiedTime(Files.writeString(file, text), FileTime.fromMillis(0));
    }

    private Path write(OutputFormat format, int rows) {
        Path file = folder.resolve("sales" + rows);
        Random random = new Random(1);
        try (MemoryTable sales = MemoryTable.ofRows(
                        RowType.of("basket", Type.INTEGER, "product", Type.INTEGER, "region", Type.VARCHAR),
                        IntStream.range(0, rows)
                                .mapToObj(row -> List.of(row / 10, random.nextInt(3000), "region " + row % 7))
                                .toList());
                Engine engine = Engine.create();
                Task task = engine.newTask(
                        PlanBuilder.scan(sales).then(format.writeTo(file)).build())) {
            task.toRows();
        }
        return file;
    }
}
