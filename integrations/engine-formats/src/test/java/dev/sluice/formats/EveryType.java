package dev.sluice.formats;

import static java.util.Arrays.asList;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.task.Task;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows with a column of each type and awkward values in each, and the means to write and read them. */
final class EveryType {
    private record Sample(String name, Type type, List<?> values) {}

    private static final List<Sample> SAMPLES = List.of(
            sample("flag", Type.BOOLEAN, true, false),
            sample("tiny", Type.TINYINT, Byte.MIN_VALUE, Byte.MAX_VALUE),
            sample("small", Type.SMALLINT, Short.MIN_VALUE, Short.MAX_VALUE),
            sample("medium", Type.INTEGER, Integer.MIN_VALUE, 0, Integer.MAX_VALUE),
            sample("big", Type.BIGINT, Long.MIN_VALUE, Long.MAX_VALUE),
            sample("single", Type.REAL, 0.1f, Float.MIN_VALUE, -Float.MAX_VALUE, Float.NaN),
            sample(
                    "twice",
                    Type.DOUBLE,
                    0.1 + 0.2,
                    -0.0,
                    Double.MIN_VALUE,
                    1e300,
                    Double.NEGATIVE_INFINITY,
                    Double.NaN),
            sample("price", Type.decimal(12, 9), new BigDecimal("0.000000001"), new BigDecimal("-999.500000000")),
            sample("huge", Type.decimal(38, 2), new BigDecimal("-" + "9".repeat(36) + ".99")),
            sample(
                    "words",
                    Type.VARCHAR,
                    "",
                    " a ",
                    "x,y;z",
                    "say \"hi\"",
                    "two\nlines\r\n",
                    "NA",
                    "żółć 🙂",
                    "007",
                    "#1"),
            sample("day", Type.DATE, LocalDate.of(1, 1, 1), LocalDate.of(2024, 2, 29), LocalDate.of(9999, 12, 31)),
            sample("clock", Type.TIME, LocalTime.MIDNIGHT, LocalTime.of(23, 59, 59, 999_999_000)),
            sample(
                    "wall",
                    Type.TIMESTAMP,
                    LocalDateTime.of(2024, 1, 31, 7, 8),
                    LocalDateTime.parse("1969-12-31T23:59:59.5")),
            sample("moment", Type.TIMESTAMP_TZ, Instant.EPOCH, Instant.parse("2024-11-03T05:30:00.000001Z")),
            sample("bytes", Type.BINARY, new byte[0], new byte[] {0, 'a', '\\', (byte) 0xff}),
            sample(
                    "span",
                    Type.INTERVAL,
                    new Interval(0, 0, 0),
                    new Interval(-14, 3, -500_000),
                    new Interval(1, -2, 400_000_000_001L)),
            sample("list", Type.list(Type.VARCHAR), List.of(), asList("a\"b", null, "c,\n")),
            sample(
                    "struct",
                    Type.struct(RowType.of("at", Type.list(Type.DATE))),
                    Map.of("at", List.of(LocalDate.EPOCH))),
            sample("map", Type.map(Type.INTEGER, Type.DOUBLE), Map.of(), Map.of(7, 1.5)));

    static final RowType TYPE = RowType.of(
            SAMPLES.stream().map(Sample::name).toList(),
            SAMPLES.stream().map(Sample::type).toList());

    private EveryType() {}

    /** Each column goes round its values and a null. */
    static List<List<@Nullable Object>> rows(RowType columns, int count) {
        return IntStream.range(0, count)
                .mapToObj(row -> {
                    List<@Nullable Object> cells = new ArrayList<>();
                    for (String name : columns.names()) {
                        List<?> values = SAMPLES.get(TYPE.indexOf(name)).values();
                        int index = (row + TYPE.indexOf(name)) % (values.size() + 1);
                        cells.add(index == values.size() ? null : values.get(index));
                    }
                    return cells;
                })
                .toList();
    }

    /** A file that has the rows once for each of some batches. */
    static byte[] write(
            Engine engine,
            OutputFormat format,
            RowType type,
            List<? extends List<? extends @Nullable Object>> rows,
            int batches) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (Batch batch = Batch.ofRows(engine.memory(), type, rows);
                BatchWriter writer = format.open(type, out, engine.memory())) {
            for (int count = 0; count < batches; count++) {
                writer.write(batch);
            }
            writer.finish();
        }
        return out.toByteArray();
    }

    static List<List<@Nullable Object>> read(Engine engine, PlanBuilder plan) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try (Task task = engine.newTask(plan.build())) {
            task.forEach(batch -> rows.addAll(batch.toRows()));
        }
        return rows;
    }

    private static Sample sample(String name, Type type, Object... values) {
        return new Sample(name, type, List.of(values));
    }
}
