package dev.sluice.formats;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.error.ErrorCode.AMBIGUOUS_FILE;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.task.Task;
import dev.sluice.type.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large, compressed and damaged files. Closing the engine shows that nothing has leaked. */
class CsvScanTest {
    private static final Engine ENGINE =
            Engine.builder().threads(3).memoryLimit(32 << 20).build();
    private static final List<String> PARTS =
            List.of("\"", "\"\"", ",", "\n", "\r", "\r\n", "1,x\n", " ", "é", "😀", "a");
    private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\r", "\n\n");

    @TempDir
    Path folder;

    @AfterAll
    static void closeEngine() {
        ENGINE.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {",", ", "})
    void everyCutIsBetweenRowsHoweverTheyAreQuoted(String delimiter) throws IOException {
        Random random = new Random(1);
        List<List<Object>> expected = new ArrayList<>();
        StringBuilder text = new StringBuilder("n" + delimiter + "note\n");
        for (long row = 0; row < 500; row++) {
            StringBuilder note = new StringBuilder();
            random.ints(random.nextInt(8), 0, PARTS.size()).forEach(part -> note.append(PARTS.get(part)));
            boolean stray = random.nextInt(4) == 0;
            String cell = stray ? "5\" nail" : '"' + note.toString().replace("\"", "\"\"") + '"';
            expected.add(List.of(row, stray ? cell : note.toString()));
            text.append(row).append(delimiter).append(cell).append(LINE_ENDS.get(random.nextInt(LINE_ENDS.size())));
        }
        Path file = write(text.toString());

        for (int chunkLength : new int[] {1, 7, 50, 1000}) {
            Table table = CsvTables.inChunks(file, CsvOptions.defaults(), chunkLength);
            List<List<Object>> parallel = new ArrayList<>(CsvTables.rows(ENGINE, table, 3));
            parallel.sort(Comparator.comparing(row -> (Long) row.get(0)));

            assertThat(CsvTables.rows(ENGINE, table, 1)).isEqualTo(expected);
            assertThat(parallel).isEqualTo(expected);
        }
    }

    @Test
    void doublesAreTheNearestToWhatIsWritten() throws IOException {
        Random random = new Random(2);
        List<String> cells = new ArrayList<>();
        for (int row = 0; row < 3000; row++) {
            long digits = random.nextLong() >> random.nextInt(64);
            cells.add(digits + "." + random.nextInt(100) + (row % 2 == 0 ? "" : "e" + (random.nextInt(60) - 30)));
        }

        assertThat(CsvTables.rows(ENGINE, Csv.table(write("a\n" + String.join("\n", cells))), 1))
                .isEqualTo(cells.stream()
                        .map(cell -> List.of(Double.valueOf(cell)))
                        .toList());
    }

    @Test
    void aCellOutsideTheSampleThatDoesNotFitIsAnErrorAtItsLine() throws IOException {
        String row = "1,\"" + "two\r\nlines".repeat(10) + "\"\n";
        String before = "n,note\n" + row.repeat(12_000);
        String after = row.repeat(38_000);
        Path file = write(before + "007,x\n" + after);
        Table table = Csv.table(file);

        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(() -> total(table))
                .withMessageContainingAll("MALFORMED_FILE", "line 132002, column 1 \"n\"", "\"007\"", "columnType")
                .satisfies(error -> assertThat(error.safeMessage()).doesNotContain("\"007\""));
        assertThat(total(Csv.table(
                        file, CsvOptions.builder().columnType("n", Type.INTEGER).build())))
                .containsExactly(50_001L, 50_007L);
        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(() -> total(Csv.table(write(before + "\"1,000\",x\n" + after))))
                .withMessageContainingAll("AMBIGUOUS_FILE", "line 132002", "decimalSeparator");
    }

    @Test
    void theEndOfALargeFileIsInTheSample() throws IOException {
        Table table = Csv.table(write("n,note\n" + ("1," + "x".repeat(100) + "\n").repeat(50_000) + "0.5,x"));

        assertThat(total(table)).containsExactly(50_001L, 50_000.5);
    }

    @Test
    void aScanThatStopsEarlyGivesItsChunksBack() throws IOException {
        Table table = CsvTables.inChunks(write("n\n" + "1\n".repeat(10_000)), CsvOptions.defaults(), 100);
        try (Engine engine = Engine.create();
                Task task = engine.newTask(PlanBuilder.scan(table).limit(3).build())) {
            assertThat(task.start(3).toRows()).hasSize(3);
        }
    }

    @Test
    void readsARowThatIsAlmostTooLongWithinTheMemoryLimit() throws IOException {
        String row = "1," + "é".repeat(2_000_000) + "\n";

        assertThat(total(Csv.table(write("n,note\n1,x\n" + row + "1,x\n".repeat(3)))))
                .containsExactly(5L, BigDecimal.valueOf(5));
    }

    @Test
    void readsManyFilesAtOnceWithinALowMemoryLimit() throws IOException {
        for (int file = 0; file < 8; file++) {
            write("n,note\n" + ("1," + "x".repeat(500) + "\n").repeat(2000));
        }
        try (Engine engine = Engine.builder().threads(4).memoryLimit(4 << 20).build();
                Task task = engine.newTask(PlanBuilder.scan(Csv.table(folder))
                        .aggregate(List.of(), count(col("note")))
                        .build())) {
            assertThat(task.start(4).toRows()).containsExactly(List.of(16_000L));
        }
    }

    @Test
    void readsEveryMemberOfAGzipFileWhateverItsName() throws IOException {
        ByteArrayOutputStream members = new ByteArrayOutputStream();
        members.write(gzip("n,note\n1,x\n2"));
        members.write(gzip("0,y\n"));
        byte[] bytes = members.toByteArray();

        assertThat(total(Csv.table(Files.write(folder.resolve("table.csv"), bytes))))
                .containsExactly(2L, BigDecimal.valueOf(21));
        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(
                        () -> Csv.table(Files.write(folder.resolve("cut.gz"), Arrays.copyOf(bytes, bytes.length - 4))))
                .withMessageContainingAll("MALFORMED_FILE", "cut.gz", "gzip");
    }

    @Test
    void aDamagedFileGivesRowsOrACodedError() throws IOException {
        String text = "Title\n\nid;note;price;day;at\n"
                + "007;\"a\n\"\"é\";1.234,5;31/01/2024;2024-01-01T10:00:00+01:00\n8;x;NA;1 Feb 2024;\n".repeat(3);
        byte[] marks = "\"\n\r;,. 0e-/:\t".getBytes(UTF_8);
        Random random = new Random(3);
        int read = 0;
        for (int round = 0; round < 600; round++) {
            byte[] bytes = round % 8 == 0 ? gzip(text) : text.getBytes(UTF_8);
            for (int change = random.nextInt(3); change >= 0 && bytes.length > 0; change--) {
                bytes = mutate(bytes, marks, random);
            }
            Path file = Files.write(folder.resolve("damaged.csv"), bytes);
            try {
                CsvTables.rows(ENGINE, CsvTables.inChunks(file, CsvOptions.defaults(), 40), 2);
                read++;
            } catch (SluiceException e) {
                assertThat(e.code()).as("round %d: %s", round, e).isIn(MALFORMED_FILE, AMBIGUOUS_FILE);
                assertThat(e).hasMessageContaining("damaged.csv, line ");
            }
        }
        assertThat(read).isBetween(50, 550);
    }

    private static byte[] mutate(byte[] bytes, byte[] marks, Random random) {
        int at = random.nextInt(bytes.length);
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        changed.write(bytes, 0, at);
        changed.write(random.nextInt(4) == 0 ? random.nextInt(256) : marks[random.nextInt(marks.length)]);
        int resume = random.nextInt(10) == 0 ? bytes.length : Math.min(bytes.length, at + random.nextInt(3));
        changed.write(bytes, resume, bytes.length - resume);
        return changed.toByteArray();
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static List<Object> total(Table table) {
        try (Task task = ENGINE.newTask(PlanBuilder.scan(table)
                .aggregate(
                        List.of(), count(col("note")).as("notes"), sum(col("n")).as("total"))
                .build())) {
            return task.start(3).toRows().get(0);
        }
    }

    private Path write(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "table", ".csv"), text);
    }
}
