package dev.sluice.formats;

import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Values of every type that Parquet holds, extremes and nulls among them, each with its spelling in DuckDB's SQL. */
final class ParquetSamples {
    record Sample(Object value, String sql) {}

    record Samples(Type type, List<Sample> values) {}

    static final List<Samples> COLUMNS = columns();
    static final RowType TYPE = RowType.of(
            IntStream.range(0, COLUMNS.size()).mapToObj(i -> "c" + i).toList(),
            COLUMNS.stream().map(Samples::type).toList());

    private ParquetSamples() {}

    /** Row <i>n</i> has each column's sample <i>n</i>, counting round. */
    static List<List<Object>> rows(int count) {
        return IntStream.range(0, count)
                .mapToObj(row -> COLUMNS.stream()
                        .map(column -> column.values.get(row % column.values.size()).value)
                        .toList())
                .toList();
    }

    private static List<Samples> columns() {
        Samples integers = of(Type.INTEGER, "INTEGER", Integer.MIN_VALUE, Integer.MAX_VALUE, 0);
        Samples strings = of(Type.VARCHAR, "VARCHAR", "", "żółć 🌊", "z".repeat(200), "é".repeat(100));
        return List.of(
                of(Type.BOOLEAN, "BOOLEAN", true, false),
                of(Type.TINYINT, "TINYINT", Byte.MIN_VALUE, Byte.MAX_VALUE),
                of(Type.SMALLINT, "SMALLINT", Short.MIN_VALUE, Short.MAX_VALUE),
                integers,
                of(Type.BIGINT, "BIGINT", Long.MIN_VALUE, Long.MAX_VALUE, -1L),
                of(Type.REAL, "FLOAT", Float.MAX_VALUE, Float.MIN_VALUE, -0f, Float.NaN, Float.NEGATIVE_INFINITY),
                of(Type.DOUBLE, "DOUBLE", -Double.MAX_VALUE, Double.MIN_VALUE, -0d, 0d, Double.NaN),
                decimals(9, 2),
                decimals(18, 0),
                decimals(19, 19),
                decimals(38, 10),
                strings,
                of(
                        Type.BINARY,
                        "BLOB",
                        new byte[0],
                        new byte[] {0, -1, -128},
                        HexFormat.of().parseHex("ff".repeat(2000))),
                of(Type.DATE, "DATE", LocalDate.of(1, 1, 1), LocalDate.of(9999, 12, 31)),
                of(Type.TIME, "TIME", LocalTime.MIDNIGHT, LocalTime.of(23, 59, 59, 999_999_000)),
                of(Type.TIMESTAMP, "TIMESTAMP", LocalDateTime.parse("1969-12-31T23:59:59.999999")),
                of(Type.TIMESTAMP_TZ, "TIMESTAMPTZ", Instant.parse("2262-04-12T01:02:03.000004Z")),
                of(Type.INTERVAL, "INTERVAL", new Interval(14, 3, 4_294_967_295_000L), new Interval(0, 0, 0)),
                lists(integers),
                lists(lists(strings)),
                structs(integers, lists(strings)),
                lists(structs(structs(strings, integers), decimals(38, 0))),
                maps(strings, lists(integers)),
                lists(maps(integers, maps(strings, strings))));
    }

    private static Samples of(Type type, String sqlType, Object... values) {
        return withNull(
                type,
                Arrays.stream(values)
                        .map(value -> new Sample(value, literal(value) + "::" + sqlType))
                        .toList());
    }

    private static String literal(Object value) {
        if (value instanceof byte[] bytes) {
            return "unhex('" + HexFormat.of().formatHex(bytes) + "')";
        } else if (value instanceof Interval span) {
            return "'" + span.months() + " months " + span.days() + " days " + span.micros() + " microseconds'";
        }
        return "'" + (value instanceof BigDecimal decimal ? decimal.toPlainString() : value) + "'";
    }

    private static Samples decimals(int precision, int scale) {
        BigDecimal most = new BigDecimal(new BigInteger("9".repeat(precision)), scale);
        String sqlType = "DECIMAL(" + precision + "," + scale + ")";
        return of(Type.decimal(precision, scale), sqlType, most, most.negate(), BigDecimal.valueOf(-1, scale));
    }

    private static Samples lists(Samples elements) {
        List<Sample> lists = new ArrayList<>();
        for (int size = 0; size <= elements.values.size(); size++) {
            List<Sample> some = elements.values.subList(0, size);
            lists.add(new Sample(
                    some.stream().map(Sample::value).toList(),
                    some.stream().map(Sample::sql).collect(Collectors.joining(", ", "[", "]"))));
        }
        return withNull(Type.list(elements.type), lists);
    }

    private static Samples structs(Samples first, Samples second) {
        List<Sample> structs = new ArrayList<>();
        for (int i = 0; i < second.values.size(); i++) {
            Sample a = first.values.get(i % first.values.size());
            Sample b = second.values.get(i);
            Map<String, Object> struct = new LinkedHashMap<>();
            struct.put("a", a.value);
            struct.put("b", b.value);
            structs.add(new Sample(struct, "{a: " + a.sql + ", b: " + b.sql + "}"));
        }
        return withNull(Type.struct(RowType.of("a", first.type, "b", second.type)), structs);
    }

    private static Samples maps(Samples keys, Samples values) {
        List<Sample> maps = new ArrayList<>();
        for (int size = 0; size < keys.values.size(); size++) {
            Map<Object, Object> map = new LinkedHashMap<>();
            List<String> entries = new ArrayList<>();
            for (int i = 0; i < size; i++) {
                Sample key = keys.values.get(i + 1);
                Sample value = values.values.get((i + size) % values.values.size());
                map.put(key.value, value.value);
                entries.add(key.sql + ": " + value.sql);
            }
            maps.add(new Sample(map, "MAP {" + String.join(", ", entries) + "}"));
        }
        return withNull(Type.map(keys.type, values.type), maps);
    }

    private static Samples withNull(Type type, List<Sample> values) {
        List<Sample> all = new ArrayList<>(values);
        all.add(0, new Sample(null, "NULL"));
        return new Samples(type, all);
    }
}
