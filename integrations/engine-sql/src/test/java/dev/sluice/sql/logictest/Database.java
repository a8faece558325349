package dev.sluice.sql.logictest;

import dev.sluice.Engine;
import dev.sluice.plan.PlanNode;
import dev.sluice.sql.Sql;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The tables that a script's statements make. Sluice runs only queries, so each statement is read here, and defines a
 * table's next contents from the tables as they then are; so does a view. Contents are computed when a query first
 * names them, which lets a sample of a script skip most of its statements. For one thread.
 */
final class Database implements AutoCloseable {
    private static final Pattern CREATE_TABLE = statement("CREATE TABLE (\\w+) ?\\((.*)\\)");
    private static final Pattern CREATE_VIEW = statement("CREATE VIEW (\\w+) AS (.*)");
    private static final Pattern INSERT_VALUES = statement("INSERT INTO (\\w+) ?(?:\\((.*?)\\))? ?VALUES ?\\((.*)\\)");
    private static final Pattern INSERT_SELECT = statement("INSERT INTO (\\w+) (SELECT .*)");
    private static final Pattern DELETE = statement("DELETE FROM (\\w+)(?: WHERE (.*))?");
    private static final Pattern DROP = statement("DROP (?:TABLE|VIEW) (?:IF EXISTS )?(\\w+)");
    private static final Pattern INDEX = statement("(?:CREATE|DROP) (?:UNIQUE )?INDEX .*");
    private static final Pattern LITERAL = Pattern.compile("'(?:[^']|'')*'|[^,\\s]+");
    private static final Pattern WORD = Pattern.compile("\\w+");

    record Contents(RowType type, List<List<Object>> rows) {
        Contents plus(List<List<Object>> more) {
            return new Contents(
                    type, Stream.concat(rows.stream(), more.stream()).toList());
        }
    }

    private final Engine engine;
    private final Map<String, Supplier<Contents>> tables = new HashMap<>();
    private final IdentityHashMap<Contents, MemoryTable> loaded = new IdentityHashMap<>();

    Database(Engine engine) {
        this.engine = engine;
    }

    void execute(String statement) {
        Matcher parts = INDEX.matcher(statement.strip());
        if (parts.matches()) {
            return;
        }
        if (parts.usePattern(CREATE_TABLE).matches()) {
            Contents empty = new Contents(columns(parts.group(2)), List.of());
            tables.put(name(parts), () -> empty);
        } else if (parts.usePattern(INSERT_VALUES).matches()) {
            Contents before = tables.get(name(parts)).get();
            Contents after = before.plus(List.of(row(before.type(), parts.group(2), parts.group(3))));
            tables.put(name(parts), () -> after);
        } else if (parts.usePattern(INSERT_SELECT).matches()) {
            Supplier<Contents> before = tables.get(name(parts));
            Supplier<Contents> added = later(parts.group(2));
            tables.put(name(parts), once(() -> before.get().plus(added.get().rows())));
        } else if (parts.usePattern(DELETE).matches()) {
            String condition = parts.group(2) == null ? "TRUE" : parts.group(2);
            tables.put(name(parts), later("SELECT * FROM " + name(parts) + " WHERE (" + condition + ") IS NOT TRUE"));
        } else if (parts.usePattern(CREATE_VIEW).matches()) {
            tables.put(name(parts), later(parts.group(2)));
        } else if (parts.usePattern(DROP).matches()) {
            tables.remove(name(parts));
        } else {
            throw new IllegalArgumentException("the runner does not read this statement: " + statement);
        }
    }

    /** The tables whose names occur in a query. */
    Map<String, Contents> tablesOf(String query) {
        return namedIn(query, tables);
    }

    /** A planner that knows just these tables. */
    Sql over(Map<String, Contents> named) {
        Sql.Builder sql = Sql.builder();
        named.forEach((name, contents) -> sql.table(
                name,
                loaded.computeIfAbsent(
                        contents, it -> MemoryTable.ofRows(it.type(), it.rows()).named(name))));
        return sql.build();
    }

    List<List<Object>> run(PlanNode plan) {
        try (Task task = engine.newTask(plan)) {
            return task.toRows();
        }
    }

    @Override
    public void close() {
        loaded.values().forEach(MemoryTable::close);
    }

    private Supplier<Contents> later(String query) {
        Map<String, Supplier<Contents>> now = Map.copyOf(tables);
        return once(() -> {
            PlanNode plan = over(namedIn(query, now)).plan(query);
            return new Contents(plan.outputType(), run(plan));
        });
    }

    private static Supplier<Contents> once(Supplier<Contents> compute) {
        List<Contents> computed = new ArrayList<>();
        return () -> {
            if (computed.isEmpty()) {
                computed.add(compute.get());
            }
            return computed.get(0);
        };
    }

    private static Map<String, Contents> namedIn(String query, Map<String, Supplier<Contents>> tables) {
        Map<String, Contents> named = new HashMap<>();
        words(query).stream()
                .filter(tables::containsKey)
                .forEach(name -> named.put(name, tables.get(name).get()));
        return named;
    }

    private static RowType columns(String definitions) {
        RowType columns = RowType.EMPTY;
        for (String definition : definitions.split(",", -1)) {
            List<String> words = words(definition);
            Type type = switch (words.get(1)) {
                case "integer" -> Type.INTEGER;
                case "float" -> Type.DOUBLE;
                case "text", "varchar" -> Type.VARCHAR;
                default -> throw new IllegalArgumentException("the runner has no type for " + definition);
            };
            columns = columns.and(words.get(0), type);
        }
        return columns;
    }

    private static List<Object> row(RowType type, String columns, String values) {
        List<String> names = columns == null ? type.names() : words(columns);
        List<String> literals =
                LITERAL.matcher(values).results().map(MatchResult::group).toList();
        Object[] row = new Object[type.size()];
        for (int i = 0; i < names.size(); i++) {
            row[type.indexOf(names.get(i))] = value(literals.get(i), type.type(names.get(i)));
        }
        return Arrays.asList(row);
    }

    private static Object value(String literal, Type type) {
        if (literal.equalsIgnoreCase("NULL")) {
            return null;
        }
        return switch (type.kind()) {
            case INTEGER -> Integer.valueOf(literal);
            case DOUBLE -> Double.valueOf(literal);
            default -> literal.substring(1, literal.length() - 1).replace("''", "'");
        };
    }

    private static List<String> words(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static String name(Matcher statement) {
        return statement.group(1).toLowerCase(Locale.ROOT);
    }

    private static Pattern statement(String form) {
        return Pattern.compile(form, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    }
}
