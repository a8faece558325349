package dev.sluice.formats;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.PlanBuilder.scan;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** CSV together with what lies around it: storage, partitions, the task's zone and the write operator. */
class CsvTableTest {
    private static final Engine ENGINE = Engine.create();

    @TempDir
    Path folder;

    @AfterAll
    static void nothingLeaks() {
        ENGINE.close();
    }

    @Test
    void readsAFileTooLargeToSampleWholeFromTheHostsStorage() {
        List<List<Object>> rows = LongStream.range(0, 50_000)
                .mapToObj(n -> List.<Object>of(n, "é".repeat(45)))
                .toList();
        byte[] bytes = rows.stream()
                .map(row -> row.get(0) + "," + row.get(1))
                .collect(Collectors.joining("\n", "n,word\n", ""))
                .getBytes(UTF_8);
        FileSet files = FileSet.of(
                List.of(new FileSet.Entry("bucket/a.csv", bytes.length)),
                (name, offset, length) ->
                        CompletableFuture.supplyAsync(() -> ByteBuffer.wrap(bytes, (int) offset, length)));

        assertThat(CsvTables.rows(ENGINE, Csv.table(files), 1)).isEqualTo(rows);
    }

    @Test
    void partitionFoldersAreColumns() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("year=2023")).resolve("a.csv"), "n\n1\n");
        Files.writeString(Files.createDirectory(folder.resolve("year=2024")).resolve("a.csv"), "n\n2\n3\n");
        Table table = Csv.table(folder);
        Table typed = Csv.table(
                folder,
                CsvOptions.builder().schema(RowType.of("n", Type.INTEGER)).build());

        assertThat(EveryType.read(ENGINE, scan(table).filter(col("year").eq(lit(2024L)))))
                .containsExactly(List.of(2L, 2024L), List.of(3L, 2024L));
        assertThat(EveryType.read(ENGINE, scan(table).project(col("year"))))
                .containsExactlyInAnyOrder(List.of(2023L), List.of(2024L), List.of(2024L));
        assertThat(CsvTables.rows(ENGINE, typed, 1))
                .containsExactly(List.of(1, 2023L), List.of(2, 2024L), List.of(3, 2024L));
    }

    @Test
    void anInstantWithoutAnOffsetIsInTheZoneOfTheTask() throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.csv"), "at\n2024-01-01 12:00\n2024-07-01 12:00\n2024-07-01\n2024-07-01 12:00Z\n");
        Table table = Csv.table(
                file, CsvOptions.builder().columnType("at", Type.TIMESTAMP_TZ).build());
        TaskOptions berlin =
                TaskOptions.builder().timeZone(ZoneId.of("Europe/Berlin")).build();

        try (Task task = ENGINE.newTask(scan(table).build(), berlin)) {
            assertThat(task.toRows())
                    .containsExactly(
                            List.of(Instant.parse("2024-01-01T11:00:00Z")),
                            List.of(Instant.parse("2024-07-01T10:00:00Z")),
                            List.of(Instant.parse("2024-06-30T22:00:00Z")),
                            List.of(Instant.parse("2024-07-01T12:00:00Z")));
        }
    }

    @Test
    void aPlanConvertsCsvToArrowAndBack() throws IOException {
        String text = LongStream.range(0, 20_000)
                .mapToObj(n -> n + ",\"a," + n + "\"\n")
                .collect(Collectors.joining("", "n,word\n", ""));
        Path arrow = folder.resolve("a.arrow");
        Path copy = folder.resolve("copy.csv");

        Table csv = Csv.table(Files.writeString(folder.resolve("a.csv"), text));
        assertThat(write(csv, ArrowFiles.fileFormat(), arrow)).containsExactly(List.of(20_000L));
        assertThat(write(ArrowFiles.table(arrow), Csv.format(), copy)).containsExactly(List.of(20_000L));
        assertThat(Files.readString(copy)).isEqualTo(text);
    }

    private static List<List<Object>> write(Table table, OutputFormat format, Path file) {
        try (Task task = ENGINE.newTask(scan(table).then(format.writeTo(file)).build())) {
            return task.start(1).toRows();
        }
    }
}
