package dev.sluice.sql.fuzz;

import dev.sluice.Engine;
import dev.sluice.sql.Sql;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The same few tables, t0, t1 and so on, in Sluice and in DuckDB. They have nulls and duplicates, and the last has no rows. */
final class RandomTables implements AutoCloseable {
    static final int COUNT = 5;
    static final int VALUES = 4;
    private static final RowType COLUMNS = RowType.of("a", Type.INTEGER, "b", Type.INTEGER, "c", Type.BIGINT);

    private final List<MemoryTable> tables = new ArrayList<>();
    private final StringBuilder script = new StringBuilder();
    private final Sql sql;
    private Connection duckDb;

    RandomTables(long seed) throws SQLException {
        Random random = new Random(seed);
        Sql.Builder builder = Sql.builder();
        for (int i = 0; i < COUNT; i++) {
            List<List<@Nullable Object>> rows = rows(random, i == COUNT - 1 ? 0 : 1 + i + random.nextInt(6));
            tables.add(MemoryTable.ofRows(COLUMNS, rows));
            builder.table("t" + i, tables.get(i));
            script.append("CREATE TABLE t%d (a INTEGER, b INTEGER, c BIGINT);".formatted(i));
            if (!rows.isEmpty()) {
                String values = rows.stream().map(Object::toString).collect(Collectors.joining(", "));
                script.append("INSERT INTO t%d VALUES %s;"
                        .formatted(i, values.replace('[', '(').replace(']', ')')));
            }
        }
        this.sql = builder.build();
        this.duckDb = connect(script.toString());
    }

    /** Sorted, and as text. */
    List<String> inSluice(Engine engine, String query) {
        try (Task task = engine.newTask(sql.plan(query))) {
            return task.toRows().stream().map(Object::toString).sorted().toList();
        }
    }

    List<String> inDuckDb(String query, boolean optimized) throws SQLException {
        execute(duckDb, optimized ? "PRAGMA enable_optimizer" : "PRAGMA disable_optimizer");
        List<String> rows = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(String.valueOf(result.getObject(column)));
                }
                rows.add(row.toString());
            }
        } catch (SQLException e) {
            // After an internal error the database answers nothing more.
            duckDb.close();
            duckDb = connect(script.toString());
            throw e;
        }
        return rows.stream().sorted().toList();
    }

    /** The statements that make the tables. */
    @Override
    public String toString() {
        return script.toString();
    }

    @Override
    public void close() throws SQLException {
        tables.forEach(MemoryTable::close);
        duckDb.close();
    }

    private static Connection connect(String script) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        execute(connection, "SET threads = 1; SET integer_division = true;" + script);
        return connection;
    }

    private static void execute(Connection connection, String statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(statements);
        }
    }

    private static List<List<@Nullable Object>> rows(Random random, int count) {
        int nullsInTen = random.nextInt(4);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        while (rows.size() < count) {
            List<@Nullable Object> row =
                    Arrays.asList(random.nextInt(VALUES), random.nextInt(VALUES), (long) random.nextInt(VALUES));
            row.replaceAll(value -> random.nextInt(10) < nullsInTen ? null : value);
            rows.addAll(Collections.nCopies(random.nextInt(6) == 0 ? 2 : 1, row));
        }
        return rows;
    }
}
