package dev.sluice.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.Engine;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table of four sales, an engine, and the text form in which tests give a query's rows. */
final class Sales implements AutoCloseable {
    private static final Pattern FRACTION = Pattern.compile("-?\\d+\\.\\d+");
    private static final MathContext DOUBLE_DIGITS = new MathContext(12);

    final MemoryTable table = MemoryTable.ofRows(
            RowType.of("id", Type.INTEGER, "region", Type.VARCHAR, "qty", Type.BIGINT)
                    .and("price", Type.decimal(10, 2))
                    .and("weight", Type.DOUBLE)
                    .and("sold", Type.DATE)
                    .and("paid", Type.BOOLEAN),
            List.of(
                    Arrays.asList(1, "east", 5L, new BigDecimal("10.50"), 1.5, LocalDate.of(2024, 1, 31), true),
                    Arrays.asList(2, "West", 12L, new BigDecimal("0.99"), 0.25, LocalDate.of(2024, 2, 29), false),
                    Arrays.asList(3, "east", 20L, new BigDecimal("100.00"), null, LocalDate.of(2023, 12, 1), true),
                    Arrays.asList(4, null, null, null, 4.0, null, null)));
    final Sql sql = Sql.builder().table("sales", table).build();
    private final Engine engine = Engine.create();

    static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Sales.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** Drops the zeros that end a fraction, as {@link #rows} does. */
    static String plain(String cell) {
        return FRACTION.matcher(cell).matches()
                ? new BigDecimal(cell).stripTrailingZeros().toPlainString()
                : cell;
    }

    List<String> rows(String query, @Nullable Object... parameters) {
        return rows(sql.plan(query), 0, parameters);
    }

    /** With no drivers, it runs serially. */
    List<String> rows(PlanNode plan, int drivers, @Nullable Object... parameters) {
        TaskOptions.Builder options = TaskOptions.builder().timeZone(ZoneOffset.UTC);
        for (int i = 0; i < parameters.length; i++) {
            options.parameter(Integer.toString(i + 1), parameters[i]);
        }
        try (Task task = engine.newTask(plan, options.build())) {
            return (drivers == 0 ? task.toRows() : task.start(drivers).toRows())
                    .stream()
                            .map(row -> row.stream().map(Sales::text).collect(Collectors.joining("|")))
                            .toList();
        }
    }

    @Override
    public void close() {
        engine.close();
        table.close();
    }

    private static String text(@Nullable Object value) {
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
        }
        if (value instanceof Double number && Double.isFinite(number)) {
            return text(BigDecimal.valueOf(number).round(DOUBLE_DIGITS));
        }
        return value == null
                ? "NULL"
                : plain(value instanceof BigDecimal number ? number.toPlainString() : value.toString());
    }
}
