package dev.sluice.formats;

import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.formats.EveryType.TYPE;
import static dev.sluice.formats.GoldJson.comparable;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.sluice.Engine;
import dev.sluice.error.SluiceException;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CsvWritingTest {
    private static final Engine ENGINE = Engine.create();
    private static final RowType WORDS = RowType.of("word", Type.VARCHAR);
    private static final List<List<@Nullable Object>> NULL_AMONG_WORDS =
            List.of(asList("a"), asList((Object) null), asList(""), asList("NA"), asList((Object) null));

    /** As DuckDB prints them, which is all that its driver gives. */
    private static final Map<String, Interval> INTERVALS = Map.of(
            "00:00:00", new Interval(0, 0, 0),
            "-1 year -2 months 3 days -00:00:00.5", new Interval(-14, 3, -500_000),
            "1 month -2 days 111:06:40.000001", new Interval(1, -2, 400_000_000_001L));

    @TempDir
    Path folder;

    @AfterAll
    static void nothingLeaks() {
        ENGINE.close();
    }

    @Test
    void nullIsNothingAndTheEmptyStringIsQuoted() {
        RowType type = RowType.of("a", Type.VARCHAR, "b", Type.VARCHAR, "c", Type.VARCHAR);

        assertThat(text(CsvOptions.builder(), type, List.of(asList(null, "", "x"), asList("", "y\"", null))))
                .isEqualTo("a,b,c\n,\"\",x\n\"\",\"y\"\"\",\n");
    }

    @Test
    void aFileWithoutRowsHasItsHeader() {
        assertThat(EveryType.write(ENGINE, Csv.format(), WORDS, List.of(), 0))
                .asString(UTF_8)
                .isEqualTo("word\n");
    }

    @Test
    void theOptionsOfAReaderSayHowToWrite() {
        RowType type = RowType.of("word", Type.VARCHAR, "price", Type.decimal(4, 2));
        CsvOptions.Builder options = CsvOptions.builder()
                .header(false)
                .delimiter(';')
                .quote('#')
                .decimalSeparator(',')
                .nullValues("NA");

        assertThat(text(options, type, List.of(asList("NA", new BigDecimal("1.50")), asList("a.b", null))))
                .isEqualTo("#NA#;1,50\na.b;NA\n");
    }

    @Test
    void nestedValuesAreJson() {
        RowType type = TYPE.select(List.of("list", "struct", "map"));

        assertThat(text(CsvOptions.builder().quote('\'').header(false), type, EveryType.rows(type, 2)))
                .contains("'[\"a\\\"b\",null,\"c,\\n\"]'", "{\"at\":[\"1970-01-01\"]}", "{\"7\":1.5}");
    }

    @Test
    void textThatStartsAFormulaIsEscapedOnRequestAndNumbersAreNot() {
        RowType type = RowType.of("=name", Type.VARCHAR, "n", Type.INTEGER);
        for (String formula : List.of("=1+1", "+1", "-A1", "@SUM(A1)", "\t=1", "\r=1")) {
            assertThat(text(CsvOptions.builder().escapeFormulas(true), type, List.of(List.of(formula, -5))))
                    .isEqualTo("\"'=name\",n\n\"'" + formula + "\",-5\n");
        }
        assertThat(text(CsvOptions.builder(), type, List.of(List.of("=1+1", -5))))
                .isEqualTo("=name,n\n=1+1,-5\n");
    }

    @Test
    void textIsWrittenInTheCharsetOrRefused() {
        OutputFormat latin = Csv.format(CsvOptions.builder().charset(ISO_8859_1).build());
        OutputFormat wide = Csv.format(CsvOptions.builder().charset(UTF_16).build());

        assertThat(EveryType.write(ENGINE, latin, WORDS, List.of(List.of("é")), 1))
                .isEqualTo("word\né\n".getBytes(ISO_8859_1));
        assertThat(EveryType.write(ENGINE, wide, WORDS, List.of(List.of("é")), 2))
                .isEqualTo("word\né\né\n".getBytes(UTF_16));
        assertThatExceptionOfType(SluiceException.class)
                .isThrownBy(() -> EveryType.write(ENGINE, latin, WORDS, List.of(List.of("ż")), 1))
                .withMessageContainingAll("WRITE_FAILED", "\"word\"", "ISO-8859-1");
    }

    @Test
    void theReaderReadsBackEveryTypeThatItTakes() throws IOException {
        RowType type = TYPE.select(TYPE.names().subList(0, TYPE.indexOf("bytes")));
        List<List<@Nullable Object>> rows = EveryType.rows(type, 1000);

        assertThat(readBack(CsvOptions.builder().schema(type), type, rows)).isEqualTo(rows);
        assertThat(readBack(CsvOptions.builder().schema(type).delimiter(';').decimalSeparator(','), type, rows))
                .isEqualTo(rows);
    }

    @Test
    void aRowOfNullsIsReadBackWithASchemaOrIfBlankRowsAreKeptOrNullHasASpelling() throws IOException {
        assertThat(readBack(CsvOptions.builder().schema(WORDS), WORDS, NULL_AMONG_WORDS))
                .isEqualTo(NULL_AMONG_WORDS);
        assertThat(readBack(CsvOptions.builder().header(true).keepBlankRows(true), WORDS, NULL_AMONG_WORDS))
                .isEqualTo(NULL_AMONG_WORDS);
        assertThat(readBack(CsvOptions.builder().header(true).nullValues("NA"), WORDS, NULL_AMONG_WORDS))
                .isEqualTo(NULL_AMONG_WORDS);
    }

    @Test
    void textThatLooksLikeNullIsReadBackAsText() throws IOException {
        RowType type = RowType.of("word", Type.VARCHAR, "n", Type.BIGINT);
        List<List<@Nullable Object>> rows = List.of(asList("DE", 1L), asList("NA", null), asList("null", 2L));

        assertThat(text(CsvOptions.builder(), type, rows)).contains("\"NA\",");
        assertThat(readBack(CsvOptions.builder(), type, rows)).isEqualTo(rows);
    }

    @Test
    void duckDbReadsBackEveryFlatType() throws IOException, SQLException {
        RowType flat = TYPE.select(TYPE.names().subList(0, TYPE.indexOf("list")));

        assertDuckDbReadsBack(flat, EveryType.rows(flat, 1000));
        assertDuckDbReadsBack(WORDS, NULL_AMONG_WORDS);
    }

    private List<List<@Nullable Object>> readBack(
            CsvOptions.Builder options, RowType type, List<List<@Nullable Object>> rows) throws IOException {
        Path file = Files.writeString(folder.resolve("table.csv"), text(options, type, rows));
        return EveryType.read(ENGINE, scan(Csv.table(file, options.build())));
    }

    private void assertDuckDbReadsBack(RowType type, List<List<@Nullable Object>> rows)
            throws IOException, SQLException {
        Path file = Files.write(folder.resolve("table.csv"), EveryType.write(ENGINE, Csv.format(), type, rows, 1));
        String columns = type.names().stream()
                .map(name -> "'" + name + "': '" + type.type(name).toString().replace("_TZ", "TZ") + "'")
                .collect(Collectors.joining(", "));
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        List<List<@Nullable Object>> read = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("FROM read_csv('" + file
                        + "', header = true, allow_quoted_nulls = false, columns = {" + columns + "})")) {
            while (result.next()) {
                List<@Nullable Object> row = new ArrayList<>();
                for (Type column : type.types()) {
                    row.add(value(result, row.size() + 1, column));
                }
                read.add(row);
            }
        }
        assertThat(comparable(read)).isEqualTo(comparable(rows));
    }

    private static @Nullable Object value(ResultSet result, int column, Type type) throws SQLException {
        if (result.getObject(column) == null) {
            return null;
        }
        return switch (type.kind()) {
            case BINARY -> result.getBytes(column);
            case TIMESTAMP -> result.getObject(column, LocalDateTime.class);
            case TIMESTAMP_TZ -> result.getObject(column, OffsetDateTime.class).toInstant();
            case INTERVAL -> INTERVALS.get(result.getString(column));
            default -> result.getObject(column);
        };
    }

    private static String text(
            CsvOptions.Builder options, RowType type, List<? extends List<? extends @Nullable Object>> rows) {
        return new String(EveryType.write(ENGINE, Csv.format(options.build()), type, rows, 1), UTF_8);
    }
}
