package dev.sluice.testing;

import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.BINARY;
import static dev.sluice.type.Type.BOOLEAN;
import static dev.sluice.type.Type.DATE;
import static dev.sluice.type.Type.DOUBLE;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.INTERVAL;
import static dev.sluice.type.Type.REAL;
import static dev.sluice.type.Type.SMALLINT;
import static dev.sluice.type.Type.TIME;
import static dev.sluice.type.Type.TIMESTAMP;
import static dev.sluice.type.Type.TIMESTAMP_TZ;
import static dev.sluice.type.Type.TINYINT;
import static dev.sluice.type.Type.VARCHAR;
import static java.util.Arrays.asList;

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
import java.util.stream.Stream;

/** Distinct values of a type, extremes among them, in rising order and so with null last. */
public record Sample(Type type, List<Object> values) {
    public static List<Sample> all() {
        String nines = "9".repeat(36) + ".99";
        return List.of(
                of(BOOLEAN, false, true),
                of(TINYINT, Byte.MIN_VALUE, (byte) 0, Byte.MAX_VALUE),
                of(SMALLINT, Short.MIN_VALUE, (short) 0, Short.MAX_VALUE),
                of(INTEGER, Integer.MIN_VALUE, -1, Integer.MAX_VALUE),
                of(BIGINT, Long.MIN_VALUE, -1L, Long.MAX_VALUE),
                of(REAL, Float.NEGATIVE_INFINITY, -1.5f, Float.MAX_VALUE, Float.NaN),
                of(DOUBLE, -2.0, -1.0, 0.0, Double.MIN_VALUE, Double.POSITIVE_INFINITY, Double.NaN),
                decimals(Type.decimal(18, 2), "-9999999999999999.99", "0.01", "9999999999999999.99"),
                decimals(Type.decimal(38, 2), "-" + nines, "-0.01", "92233720368547758.08", nines),
                decimals(Type.decimal(30, 0), "-7", "7"),
                of(VARCHAR, "", "a", "a string of more than eight bytes", "b".repeat(100), "é", "\uFFFD", "😀"),
                of(BINARY, new byte[0], new byte[] {0}, new byte[] {0, 0}, new byte[] {-1}),
                of(DATE, LocalDate.of(1, 1, 1), LocalDate.of(2024, 2, 29)),
                of(TIME, LocalTime.MIDNIGHT, LocalTime.of(23, 59, 59, 999_999_000)),
                of(TIMESTAMP, LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1000), LocalDateTime.of(9999, 1, 1, 0, 0)),
                of(TIMESTAMP_TZ, Instant.parse("1901-01-01T00:00:00.000001Z"), Instant.EPOCH),
                of(
                        INTERVAL,
                        new Interval(-1, 0, 0),
                        new Interval(0, -1, -1),
                        new Interval(0, 0, 5),
                        new Interval(1, 2, 3)),
                of(Type.list(VARCHAR), List.of(), List.of("a"), List.of("a", "b"), asList("a", null)),
                of(Type.list(Type.list(BOOLEAN)), List.of(List.of()), asList(List.of(true), null)),
                of(
                        Type.struct(RowType.of("n", INTEGER, "s", VARCHAR)),
                        Map.of("n", 1, "s", "b"),
                        Map.of("n", 2, "s", "a")),
                of(Type.map(VARCHAR, BIGINT), Map.of(), Map.of("k", 1L), Collections.singletonMap("k", null)));
    }

    private static Sample decimals(Type type, String... values) {
        return of(type, Stream.of(values).map(BigDecimal::new).toArray());
    }

    private static Sample of(Type type, Object... values) {
        return new Sample(type, asList(Arrays.copyOf(values, values.length + 1)));
    }

    @Override
    public String toString() {
        return type.toString();
    }
}
