package dev.sluice.stress.fuzz;

import static java.util.stream.Collectors.joining;

import dev.sluice.stress.fuzz.data.Dataset;
import dev.sluice.stress.fuzz.data.Sql;
import dev.sluice.stress.fuzz.query.Step;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Blob;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBStruct;
import org.jspecify.annotations.Nullable;

/** An in-memory DuckDB that answers queries with the Java values that Sluice uses. One thread. */
final class DuckDb implements AutoCloseable {
    private static final Pattern DATA_ERROR = Pattern.compile("(Out of Range|Conversion|Invalid Input) Error");
    private static final Pattern INTERVAL = Pattern.compile(
            "(?:(-?\\d+) years? ?)?(?:(-?\\d+) months? ?)?(?:(-?\\d+) days? ?)?(?:(-?)(\\d+):(\\d+):([\\d.]+))?");

    private final DuckDBConnection connection;
    private final Map<String, Dataset> loaded = new HashMap<>();

    DuckDb() {
        Properties settings = new Properties();
        settings.setProperty("threads", "1");
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        try {
            connection = DriverManager.getConnection("jdbc:duckdb:", settings).unwrap(DuckDBConnection.class);
        } catch (SQLException e) {
            throw new IllegalStateException("DuckDB did not start", e);
        }
        execute("SET integer_division = true; SET default_null_order = 'nulls_last_on_asc_first_on_desc';"
                + " SET TimeZone = 'UTC'; PRAGMA disable_optimizer");
    }

    /** Runs the query as it is written, which is quicker, and moves no predicate onto rows that it would not see. */
    @SuppressWarnings("ReferenceEquality") // Comparing the rows would cost more than the query.
    Answer answer(Step query) {
        query.steps().flatMap(step -> Stream.ofNullable(step.data())).forEach(data -> {
            if (loaded.put(data.name(), data) != data) {
                load(data);
            }
        });
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(query.query())) {
            List<List<@Nullable Object>> rows = new ArrayList<>();
            while (results.next()) {
                List<@Nullable Object> row = new ArrayList<>();
                for (Type type : query.type().types()) {
                    int column = row.size() + 1;
                    boolean local = type.equals(Type.TIMESTAMP);
                    row.add(value(
                            local ? results.getObject(column, LocalDateTime.class) : results.getObject(column), type));
                }
                rows.add(row);
            }
            return Answer.of(rows);
        } catch (SQLException e) {
            String message = String.valueOf(e.getMessage());
            return Answer.failure(message, !DATA_ERROR.matcher(message).find());
        }
    }

    Answer optimizedAnswer(Step query) {
        execute("PRAGMA enable_optimizer");
        try {
            return answer(query);
        } finally {
            execute("PRAGMA disable_optimizer");
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException("DuckDB did not close", e);
        }
    }

    /** Appends text and casts it, which is far quicker than an INSERT of as many literals. */
    private void load(Dataset data) {
        RowType type = data.type();
        execute(type.names().stream()
                .map(name -> name + " VARCHAR")
                .collect(joining(", ", "CREATE OR REPLACE TABLE texts (", ")")));
        try (DuckDBAppender appender = connection.createAppender(DuckDBConnection.DEFAULT_SCHEMA, "texts")) {
            for (List<@Nullable Object> row : data.rows()) {
                appender.beginRow();
                for (int column = 0; column < row.size(); column++) {
                    Object value = row.get(column);
                    appender.append(value == null ? null : Sql.text(value, type.type(column)));
                }
                appender.endRow();
            }
        } catch (SQLException e) {
            throw new IllegalStateException("DuckDB did not load " + data.name(), e);
        }
        execute("CREATE OR REPLACE TABLE " + data.name() + " (" + Sql.columns(type) + "); INSERT INTO " + data.name()
                + " FROM texts");
    }

    private void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException("DuckDB refused " + sql, e);
        }
    }

    private static @Nullable Object value(@Nullable Object read, Type type) throws SQLException {
        if (read == null) {
            return null;
        }
        return switch (type.kind()) {
            case BINARY -> ((Blob) read).getBytes(1, (int) ((Blob) read).length());
            case TIMESTAMP_TZ -> ((OffsetDateTime) read).toInstant();
            case INTERVAL -> interval((String) read);
            case LIST -> {
                List<@Nullable Object> list = new ArrayList<>();
                for (Object element : (Object[]) ((Array) read).getArray()) {
                    list.add(value(element, type.element()));
                }
                yield list;
            }
            case STRUCT -> {
                Map<String, @Nullable Object> struct = new LinkedHashMap<>();
                for (Object field : ((DuckDBStruct) read).getAttributes()) {
                    struct.put(
                            type.fields().name(struct.size()),
                            value(field, type.fields().type(struct.size())));
                }
                yield struct;
            }
            case MAP -> {
                Map<Object, @Nullable Object> map = new LinkedHashMap<>();
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) read).entrySet()) {
                    map.put(
                            entry.getKey(),
                            value(entry.getValue(), type.element().fields().type(1)));
                }
                yield map;
            }
            default -> read;
        };
    }

    private static Interval interval(String text) throws SQLException {
        Matcher parts = INTERVAL.matcher(text);
        if (!parts.matches()) {
            throw new SQLException("not an interval: " + text);
        }
        IntFunction<BigDecimal> part = group -> new BigDecimal(Objects.requireNonNullElse(parts.group(group), "0"));
        long minutes = part.apply(5).longValue() * 60 + part.apply(6).longValue();
        long micros = minutes * 60_000_000 + part.apply(7).movePointRight(6).longValue();
        return new Interval(
                part.apply(1).intValue() * 12 + part.apply(2).intValue(),
                part.apply(3).intValue(),
                "-".equals(parts.group(4)) ? -micros : micros);
    }
}
