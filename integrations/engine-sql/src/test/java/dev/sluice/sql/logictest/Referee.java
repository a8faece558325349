package dev.sluice.sql.logictest;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.logictest.Database.Contents;
import dev.sluice.sql.logictest.Script.Query;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Decides whether Sluice or the dialect is the reason for an outcome that a script does not expect. It is the dialect
 * only if DuckDB, set to PostgreSQL's rules, has Sluice's outcome for the same text. The kind is the one rule of SQLite's
 * that makes DuckDB give the script's answer. For one thread.
 */
final class Referee implements AutoCloseable {
    private static final String POSTGRESQL_NULLS = "SET default_null_order = 'nulls_last_on_asc_first_on_desc'";
    private static final String SQLITE_NULLS = "SET default_null_order = 'nulls_first_on_asc_last_on_desc'";

    private final Map<String, Contents> loaded = new HashMap<>();
    private Connection connection;

    Verdict ofAnswer(Query query, Map<String, Contents> tables, List<List<Object>> answer) throws SQLException {
        load(tables);
        Expected expected = query.expected();
        try {
            if (!expected.print(rows(query.text())).equals(expected.print(answer))) {
                return Verdict.WRONG;
            }
        } catch (SQLException e) {
            return Verdict.WRONG;
        }
        if (gives(expected, query.text().replaceAll("(?i)\\bAS REAL\\b", "AS DOUBLE"))) {
            return Verdict.WIDE_REALS;
        }
        if (gives(expected, withTruncatingCasts(query.text()))) {
            return Verdict.TRUNCATING_CASTS;
        }
        execute(SQLITE_NULLS);
        boolean nullsFirst = gives(expected, query.text());
        execute(POSTGRESQL_NULLS);
        return nullsFirst ? Verdict.NULLS_FIRST : Verdict.OTHER_DIALECT;
    }

    Verdict ofError(Query query, Map<String, Contents> tables, ErrorCode code) throws SQLException {
        load(tables);
        try {
            rows(query.text());
            return Verdict.FAILED;
        } catch (SQLException e) {
            String message = e.getMessage().toLowerCase(Locale.ROOT);
            if (code == ErrorCode.DIVISION_BY_ZERO && message.contains("by zero")) {
                return Verdict.DIVISION_BY_ZERO;
            }
            boolean overflow = message.contains("overflow") || message.contains("out of range");
            return code == ErrorCode.NUMERIC_OVERFLOW && overflow ? Verdict.WIDE_INTEGERS : Verdict.FAILED;
        }
    }

    @Override
    public void close() throws SQLException {
        if (connection != null) {
            connection.close();
        }
    }

    /** Makes each {@code CAST(x AS INTEGER)} drop the fraction, and leaves what other casts mean. */
    private static String withTruncatingCasts(String query) {
        return query.replaceAll("(?i)\\bCAST\\s*\\(", "CAST(converted(")
                .replaceAll("(?i)\\bAS INTEGER\\s*\\)", ", true) AS INTEGER)")
                .replaceAll("(?i)\\bAS (REAL|DECIMAL)\\s*\\)", ", false) AS $1)");
    }

    private boolean gives(Expected expected, String query) {
        try {
            return expected.matches(rows(query));
        } catch (SQLException e) {
            return false;
        }
    }

    @SuppressWarnings("ReferenceEquality") // Contents never change, and comparing their rows is slow.
    private void load(Map<String, Contents> tables) throws SQLException {
        if (connection == null) {
            connection = DriverManager.getConnection("jdbc:duckdb:");
            execute("SET threads = 1; SET integer_division = true; SET ieee_floating_point_ops = false");
            execute(POSTGRESQL_NULLS);
            // So that it computes what the text says, and skips no part that would fail.
            execute("PRAGMA disable_optimizer");
            execute("CREATE MACRO converted(x, whole) AS CASE WHEN whole THEN trunc(x) ELSE x END");
        }
        for (Map.Entry<String, Contents> table : tables.entrySet()) {
            if (loaded.put(table.getKey(), table.getValue()) != table.getValue()) {
                create(table.getKey(), table.getValue());
            }
        }
    }

    private void create(String name, Contents contents) throws SQLException {
        String columns = contents.type().names().stream()
                .map(column -> column + " " + contents.type().type(column))
                .collect(Collectors.joining(", "));
        execute("CREATE OR REPLACE TABLE " + name + " (" + columns + ")");
        String places = String.join(", ", Collections.nCopies(contents.type().size(), "?"));
        try (PreparedStatement insert =
                connection.prepareStatement("INSERT INTO " + name + " VALUES (" + places + ")")) {
            for (List<Object> row : contents.rows()) {
                for (int i = 0; i < row.size(); i++) {
                    insert.setObject(i + 1, row.get(i));
                }
                insert.execute();
            }
        }
    }

    private List<List<Object>> rows(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(query)) {
            List<List<Object>> rows = new ArrayList<>();
            while (results.next()) {
                List<Object> row = new ArrayList<>();
                for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
                    row.add(results.getObject(i));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    private void execute(String text) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(text);
        }
    }
}
