package dev.sluice.formats.parquet;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;
import static dev.sluice.formats.parquet.Sample.list;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.connector.Table;
import dev.sluice.formats.OutsideData;
import dev.sluice.formats.Parquet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Reads every file of the Apache parquet-testing set that is at hand, so that a file added there is tested too. */
class OutsideFilesTest extends ParquetFixture {
    private static final String SET = "parquet-testing";

    /** Files whose notes give their values, which DuckDB reads otherwise or not at all. */
    private static final Map<String, List<Object>> NOTED = Map.of(
            "int96_from_spark.parquet",
            Stream.of(
                            1704141296123456L,
                            1704070800000000L,
                            253402225200000000L,
                            1735599600000000L,
                            null,
                            9089380393200000000L)
                    .<Object>map(micros -> list(
                            micros == null
                                    ? null
                                    : LocalDate.EPOCH
                                            .atStartOfDay()
                                            .plus(micros, ChronoUnit.MICROS)
                                            .toString()))
                    .toList(),
            "map_no_value.parquet",
            Stream.of(List.of("1", "2", "3"), List.of("4", "5", "6"), List.of("7", "8", "9"))
                    .<Object>map(keys -> list(withoutValues(keys), withoutValues(keys), keys))
                    .toList());

    private static Reference duckdb;

    @BeforeAll
    static void connect() throws SQLException {
        duckdb = new Reference();
    }

    @AfterAll
    static void disconnect() throws SQLException {
        duckdb.close();
    }

    @TestFactory
    Stream<DynamicTest> everyFileIsReadRightlyOrRefusedForWhatItIs() throws IOException {
        return Stream.concat(OutsideData.files(SET, ".parquet").stream(), OutsideData.files(SET, ".encrypted").stream())
                .map(file -> dynamicTest(file.getFileName().toString(), () -> check(file)));
    }

    private static void check(Path file) throws SQLException {
        String name = file.getFileName().toString();
        if (name.endsWith(".encrypted")) {
            assertRefused(file, UNSUPPORTED_FILE, "is encrypted");
        } else if (name.contains("corrupt-checksum")) {
            assertRefused(file, MALFORMED_FILE, "checksum", "row group 0, column");
        } else if (name.contains("brotli")) {
            assertRefused(file, UNSUPPORTED_FILE, "BROTLI");
        } else {
            Table table = Parquet.table(file);
            assertThat(Reference.comparable(table.rowType(), rows(table)))
                    .as(name)
                    .containsExactlyElementsOf(expected(file));
        }
    }

    private static List<Object> expected(Path file) throws SQLException {
        String name = file.getFileName().toString();
        Path csv = file.resolveSibling(name.replace(".parquet", "_expect.csv"));
        if (Files.exists(csv)) {
            return duckdb.query("FROM read_csv('" + csv + "', header = true, all_varchar = true)");
        }
        if (name.startsWith("byte_stream_split_extended")) {
            // Each split column follows a plain one of the same values, and DuckDB reads only those.
            return duckdb.query(IntStream.range(0, 14)
                    .mapToObj(column -> "#" + (column / 2 * 2 + 1))
                    .collect(Collectors.joining(", ", "SELECT ", " FROM '" + file + "'")));
        }
        return NOTED.containsKey(name) ? NOTED.get(name) : duckdb.read(file);
    }

    private static List<List<Object>> withoutValues(List<String> keys) {
        return keys.stream().map(key -> list(key, null)).toList();
    }
}
