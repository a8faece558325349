package dev.sluice.sql.host;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Two small tables with nulls and repeats, in the engine and in DuckDB. Answers are rows of text, so that they compare. */
final class Shop implements AutoCloseable {
    final MemoryTable sales = MemoryTable.ofRows(
            RowType.of("id", Type.INTEGER, "store", Type.INTEGER, "item", Type.VARCHAR)
                    .and("qty", Type.INTEGER)
                    .and("price", Type.decimal(9, 2))
                    .and("sold", Type.DATE),
            List.of(
                    sale(1, 10, "apple", 3, "1.25", "2024-01-31"),
                    sale(2, 10, "pear", 4, "2.50", "2024-02-29"),
                    sale(3, 20, "apple", null, "1.30", "2024-03-03"),
                    sale(4, 20, "a\\b", 7, null, "2023-12-31"),
                    sale(5, null, "Fig 5%", 3, "10.00", null),
                    sale(6, 40, null, 0, "0.05", "2024-01-01"),
                    sale(7, 10, "apple", 4, "1.25", "2024-01-31")));
    final MemoryTable stores = MemoryTable.ofRows(
            RowType.of("id", Type.INTEGER, "city", Type.VARCHAR, "area", Type.BIGINT),
            List.of(
                    Arrays.asList(10, "Oslo", 4L),
                    Arrays.asList(20, "Rome", null),
                    Arrays.asList(30, "Oslo", 3L),
                    Arrays.asList(null, "Bern", 7L)));

    private final Engine engine = Engine.create();
    private @Nullable Connection duckDb;

    List<String> rows(PlanNode plan) {
        return rows(plan, TaskOptions.builder().build());
    }

    List<String> rows(PlanNode plan, TaskOptions options) {
        try (Task task = engine.newTask(plan, options)) {
            return task.toRows().stream().map(Shop::text).toList();
        }
    }

    List<String> rowsInDuckDb(String query) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = duckDb().createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                List<@Nullable Object> row = new ArrayList<>();
                while (row.size() < result.getMetaData().getColumnCount()) {
                    row.add(result.getObject(row.size() + 1));
                }
                rows.add(text(row));
            }
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        engine.close();
        sales.close();
        stores.close();
        if (duckDb != null) {
            duckDb.close();
        }
    }

    private Connection duckDb() throws SQLException {
        if (duckDb == null) {
            duckDb = DriverManager.getConnection("jdbc:duckdb:");
            try (Statement statement = duckDb.createStatement()) {
                statement.execute("SET integer_division = true");
                statement.execute("SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
            }
            copy("sales", sales, duckDb);
            copy("stores", stores, duckDb);
        }
        return duckDb;
    }

    private void copy(String name, Table table, Connection target) throws SQLException {
        RowType type = table.rowType();
        String columns = type.names().stream()
                .map(column -> column + " " + type.type(column))
                .collect(Collectors.joining(", "));
        try (Statement statement = target.createStatement()) {
            statement.execute("CREATE TABLE " + name + " (" + columns + ")");
        }
        try (Task task = engine.newTask(PlanBuilder.scan(table).build());
                PreparedStatement insert = target.prepareStatement(
                        "INSERT INTO " + name + " VALUES (?" + ", ?".repeat(type.size() - 1) + ")")) {
            for (List<@Nullable Object> row : task.toRows()) {
                for (int i = 0; i < row.size(); i++) {
                    insert.setObject(i + 1, row.get(i));
                }
                insert.execute();
            }
        }
    }

    private static List<@Nullable Object> sale(
            int id,
            @Nullable Integer store,
            @Nullable String item,
            @Nullable Integer qty,
            @Nullable String price,
            @Nullable String sold) {
        return Arrays.asList(
                id,
                store,
                item,
                qty,
                price == null ? null : new BigDecimal(price),
                sold == null ? null : LocalDate.parse(sold));
    }

    private static String text(List<@Nullable Object> row) {
        return row.stream().map(Shop::cell).collect(Collectors.joining(", "));
    }

    private static String cell(@Nullable Object value) {
        if (value instanceof Number number) {
            BigDecimal digits = new BigDecimal(number.toString());
            return (digits.scale() > 6 ? digits.setScale(6, RoundingMode.HALF_UP) : digits)
                    .stripTrailingZeros()
                    .toPlainString();
        }
        return String.valueOf(value instanceof Timestamp timestamp ? timestamp.toLocalDateTime() : value);
    }
}
