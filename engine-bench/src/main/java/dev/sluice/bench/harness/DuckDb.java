package dev.sluice.bench.harness;

import dev.sluice.bench.data.DataSet;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One instance of the peer, in this process, set to divide integers and sort nulls as Sluice does. It never downloads an extension. Used by one thread. */
final class DuckDb implements AutoCloseable {
    private final Connection connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();
    private int currentThreads;

    private DuckDb(String location, String accessMode) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("access_mode", accessMode);
        settings.setProperty("integer_division", "true");
        settings.setProperty("default_null_order", "nulls_last_on_asc_first_on_desc");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        connection = DriverManager.getConnection("jdbc:duckdb:" + location, settings);
    }

    static DuckDb onFile(Path database) throws SQLException {
        return new DuckDb(database.toString(), "read_only");
    }

    static DuckDb inMemory() throws SQLException {
        return new DuckDb("", "read_write");
    }

    void copyTables(Path database, Map<String, Set<String>> columnsByTable) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("ATTACH " + DataSet.literal(database) + " AS stored (READ_ONLY)");
            for (Map.Entry<String, Set<String>> table : columnsByTable.entrySet()) {
                statement.execute("CREATE TABLE %1$s AS SELECT %2$s FROM stored.%1$s"
                        .formatted(table.getKey(), String.join(", ", table.getValue())));
            }
            statement.execute("DETACH stored");
        }
    }

    /** Makes each table a view of its Parquet file. Footers are cached, as Sluice's are. */
    void viewParquetFiles(DataSet data, Set<String> tables) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET parquet_metadata_cache = true");
            for (String table : tables) {
                statement.execute("CREATE VIEW %s AS SELECT * FROM read_parquet(%s)"
                        .formatted(table, DataSet.literal(data.parquetFile(table))));
            }
        }
    }

    /** How many columns a query has. */
    int width(String sql) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return statement.getMetaData().getColumnCount();
        }
    }

    List<List<@Nullable Object>> rows(String sql, int deadlineSeconds) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(deadlineSeconds);
            ResultSet result = statement.executeQuery(sql);
            int width = result.getMetaData().getColumnCount();
            List<List<@Nullable Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable Object> row = new ArrayList<>(width);
                for (int column = 1; column <= width; column++) {
                    row.add(result.getObject(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    /** The nanoseconds to execute a prepared query and fetch its last row. */
    long time(String sql, int threads) throws SQLException {
        useThreads(threads);
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = connection.prepareStatement(sql);
            prepared.put(sql, statement);
        }
        long start = System.nanoTime();
        try (ResultSet result = statement.executeQuery()) {
            while (result.next()) {
                // Neither engine is charged for turning values into Java objects.
            }
            return System.nanoTime() - start;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /** A plan may depend on the thread count, so statements are prepared again when that changes. */
    private void useThreads(int threads) throws SQLException {
        if (threads == currentThreads) {
            return;
        }
        for (PreparedStatement stale : prepared.values()) {
            stale.close();
        }
        prepared.clear();
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET threads = " + threads);
        }
        currentThreads = threads;
    }
}
