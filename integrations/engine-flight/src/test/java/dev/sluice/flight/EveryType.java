package dev.sluice.flight;

import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A column of each type, and rows that are by turns values and nulls. */
final class EveryType {
    private static final Type POINT = Type.struct(RowType.of("x", Type.INTEGER, "tags", Type.list(Type.VARCHAR)));

    private static final List<Map.Entry<Type, Object>> SAMPLES = List.of(
            Map.entry(Type.BOOLEAN, true),
            Map.entry(Type.TINYINT, Byte.MIN_VALUE),
            Map.entry(Type.SMALLINT, Short.MAX_VALUE),
            Map.entry(Type.INTEGER, -7),
            Map.entry(Type.BIGINT, Long.MIN_VALUE),
            Map.entry(Type.REAL, Float.NEGATIVE_INFINITY),
            Map.entry(Type.DOUBLE, 1e-300),
            Map.entry(Type.decimal(12, 2), new BigDecimal("-1234.56")),
            Map.entry(Type.decimal(38, 1), new BigDecimal("9".repeat(37) + ".9")),
            Map.entry(Type.VARCHAR, "Zürich \uD83C\uDF0A"),
            Map.entry(Type.BINARY, new byte[] {0, -1, 2}),
            Map.entry(Type.DATE, LocalDate.of(1969, 12, 31)),
            Map.entry(Type.TIME, LocalTime.of(23, 59, 59, 999_999_000)),
            Map.entry(Type.TIMESTAMP, LocalDateTime.of(2024, 2, 29, 1, 2, 3)),
            Map.entry(Type.TIMESTAMP_TZ, Instant.ofEpochSecond(1_700_000_000)),
            Map.entry(Type.INTERVAL, new Interval(-1, 2, 3)),
            Map.entry(Type.list(Type.VARCHAR), List.of()),
            Map.entry(Type.list(Type.list(Type.BIGINT)), Arrays.asList(Arrays.asList(1L, null), null, List.of())),
            Map.entry(POINT, Map.of("x", 1, "tags", List.of("a", ""))),
            Map.entry(Type.map(Type.VARCHAR, POINT), Map.of("k", Map.of("x", 2, "tags", List.of()))));

    static final RowType TYPE = RowType.of(
            IntStream.range(0, SAMPLES.size()).mapToObj(index -> "c" + index).toList(),
            SAMPLES.stream().map(Map.Entry::getKey).toList());

    private EveryType() {}

    static List<List<Object>> rows(int count) {
        List<Object> values = SAMPLES.stream().map(Map.Entry::getValue).toList();
        return IntStream.range(0, count)
                .mapToObj(row -> row % 2 == 0 ? values : Collections.<Object>nCopies(values.size(), null))
                .toList();
    }
}
