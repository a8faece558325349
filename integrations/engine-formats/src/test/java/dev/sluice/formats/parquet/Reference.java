package dev.sluice.formats.parquet;

import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** DuckDB as a second reader and writer of files, and a form of values in which its rows and the engine's compare. */
final class Reference implements AutoCloseable {
    private final Connection connection;

    Reference() throws SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:");
        execute("SET autoinstall_known_extensions = false; SET autoload_known_extensions = false; SET threads = 1");
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    List<Object> read(Path file) throws SQLException {
        return query("FROM read_parquet('" + file + "')");
    }

    List<Object> query(String sql) throws SQLException {
        List<Object> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (int column = 1; column <= columns; column++) {
                    row.add(comparable(result.getObject(column)));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /** The engine's rows, in which a struct is a map that only its type tells from a real one. */
    static List<Object> comparable(RowType type, List<List<Object>> rows) {
        return rows.stream().<Object>map(row -> fields(type, row)).toList();
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private static List<Object> fields(RowType type, List<?> values) {
        return IntStream.range(0, type.size())
                .mapToObj(i -> comparable(type.type(i), values.get(i)))
                .toList();
    }

    private static Object comparable(Type type, Object value) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case LIST ->
                ((List<?>) value)
                        .stream()
                                .map(element -> comparable(type.element(), element))
                                .toList();
            case STRUCT -> fields(type.fields(), new ArrayList<>(((Map<?, ?>) value).values()));
            case MAP ->
                ((Map<?, ?>) value)
                        .entrySet().stream()
                                .map(entry ->
                                        fields(type.element().fields(), Sample.list(entry.getKey(), entry.getValue())))
                                .toList();
            default -> scalar(value);
        };
    }

    private static Object comparable(Object value) throws SQLException {
        if (value instanceof Array array) {
            return all((Object[]) array.getArray());
        }
        if (value instanceof Struct struct) {
            return all(struct.getAttributes());
        }
        if (value instanceof Map<?, ?> map) {
            List<Object> entries = new ArrayList<>();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                entries.add(all(entry.getKey(), entry.getValue()));
            }
            return entries;
        }
        return scalar(value instanceof Blob blob ? blob.getBinaryStream() : value);
    }

    private static List<Object> all(Object... values) throws SQLException {
        List<Object> all = new ArrayList<>();
        for (Object value : values) {
            all.add(comparable(value));
        }
        return all;
    }

    private static Object scalar(Object value) {
        if (value instanceof InputStream stream) {
            try {
                return scalar(stream.readAllBytes());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (value instanceof Timestamp timestamp) {
            return timestamp.toLocalDateTime().truncatedTo(ChronoUnit.MICROS).toString();
        }
        if (value instanceof OffsetDateTime time) {
            return time.toInstant().toString();
        }
        return value == null ? null : value.toString();
    }
}
