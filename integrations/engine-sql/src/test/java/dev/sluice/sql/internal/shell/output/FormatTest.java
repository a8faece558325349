package dev.sluice.sql.internal.shell.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FormatTest {
    private static final RowType TEXT_AND_NUMBER = RowType.of("name", Type.VARCHAR, "n", Type.INTEGER);

    @Test
    void aTableAlignsWideAndCombiningCharactersAndPutsNumbersToTheRight() throws IOException {
        assertThat(write(
                        Format.TABLE,
                        TEXT_AND_NUMBER,
                        List.of(List.of("日本語", 1), List.of("e\u0301", 12345), Arrays.asList(null, null))))
                .isEqualTo("""
                        name   |     n
                        -------+------
                        日本語 |     1
                        e\u0301      | 12345
                        NULL   |  NULL
                        (3 rows)
                        """);
    }

    @Test
    void aTableSpellsOutControlCharactersInNamesAndValues() throws IOException {
        assertThat(write(
                                Format.TABLE,
                                RowType.of("a\007", Type.VARCHAR),
                                List.of(List.of("\033[2J\r\n\233" + (char) 0x202E)))
                        .lines())
                .containsExactly("a\\u0007", "-".repeat(25), "\\u001B[2J\\r\\n\\u009B\\u202E", "(1 row)");
    }

    @Test
    void aLongTableRepeatsItsHeadingOnlyWhereAColumnWidens() throws IOException {
        List<List<?>> rows = IntStream.range(0, 2500)
                .<List<?>>mapToObj(i -> List.of(i == 2400 ? "longer" : "a", 1))
                .toList();

        List<String> lines = write(Format.TABLE, TEXT_AND_NUMBER, rows).lines().toList();

        assertThat(lines)
                .hasSize(2505)
                .startsWith("name | n", "-----+--", "a    | 1")
                .endsWith("a      | 1", "(2,500 rows)");
        assertThat(lines.get(2002)).isEqualTo("name   | n");
    }

    @Test
    void aHugeCellIsWholeAndDoesNotPadOtherRowsToItsWidth() throws IOException {
        String huge = "x".repeat(10_000);

        assertThat(write(Format.TABLE, TEXT_AND_NUMBER, List.of(List.of(huge, 1), List.of("y", 2)))
                        .lines())
                .contains(huge + " | 1", "y" + " ".repeat(199) + " | 2");
    }

    @Test
    void jsonKeepsEveryDigitAndIsValidForEveryType() throws IOException {
        RowType type = RowType.of("big", Type.BIGINT, "exact", Type.decimal(38, 20), "real", Type.REAL)
                .and("odd", Type.list(Type.DOUBLE))
                .and("bytes", Type.BINARY)
                .and("map", Type.map(Type.DATE, Type.BOOLEAN))
                .and("struct", Type.struct(RowType.of("q\"", Type.VARCHAR)));
        List<?> row = List.of(
                Long.MAX_VALUE,
                new BigDecimal("1E-20"),
                0.1f,
                Arrays.asList(Double.NaN, Double.NEGATIVE_INFINITY, null, 1e300),
                new byte[] {0, -1},
                Map.of(LocalDate.of(2024, 1, 31), true),
                Map.of("q\"", "é😀\n"));

        assertThat(write(Format.JSON, type, List.of(row, row)))
                .isEqualTo(
                        ("{\"big\":9223372036854775807,\"exact\":0.00000000000000000001,\"real\":0.1,\"odd\":[\"NaN\",\"-Infinity\",null,1.0E300],"
                                        + "\"bytes\":\"AP8=\",\"map\":{\"2024-01-31\":true},\"struct\":{\"q\\\"\":\"é😀\\n\"}}\n")
                                .repeat(2));
    }

    @Test
    void aTableSpellsValuesAsCsvDoes() throws IOException {
        RowType type = RowType.of("a", Type.TIME, "b", Type.TIMESTAMP, "c", Type.TIMESTAMP_TZ)
                .and(RowType.of("d", Type.INTERVAL, "e", Type.INTERVAL, "f", Type.INTERVAL))
                .and("g", Type.BINARY);
        List<List<?>> rows = List.of(List.of(
                LocalTime.NOON,
                LocalDateTime.of(2024, 1, 31, 7, 8, 9, 500_000_000),
                Instant.EPOCH,
                new Interval(14, -3, -100 * 3_600_000_000L - 1),
                new Interval(0, 2, 0),
                new Interval(0, 0, 0),
                new byte[] {10}));

        assertThat(write(Format.TABLE, type, rows).lines())
                .contains(write(Format.CSV, type, rows).lines().toList().get(1).replace(",", " | "));
    }

    private static String write(Format format, RowType type, List<List<?>> rows) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (Engine engine = Engine.create();
                Batch batch = Batch.ofRows(engine.memory(), type, rows);
                RowWriter writer = format.open(type, out, engine.memory())) {
            writer.write(batch);
            writer.finish();
        }
        return out.toString(UTF_8);
    }
}
