package dev.sluice.sql.internal.shell;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.connector.Table;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import dev.sluice.sql.Sql;
import dev.sluice.sql.internal.shell.output.Format;
import dev.sluice.sql.internal.shell.output.RowWriter;
import dev.sluice.sql.internal.shell.tables.Catalog;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskStats;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs statements one at a time, and writes their results. Only {@link #cancel} and {@link #running} are for other threads. */
final class Session {
    static final String HELP = """
            SELECT ...;                  runs a query, which may span lines
            EXPLAIN SELECT ...;          shows its plan
            EXPLAIN ANALYZE SELECT ...;  runs it, and shows its plan with rows, time and memory
            \\d                           lists the tables
            \\d NAME                      lists a table's columns
            \\?                           shows this
            \\q or Ctrl-D                 quits
            Ctrl-C                       cancels the query, or clears the input
            """;

    private static final Pattern EXPLAIN = Pattern.compile("(?i)EXPLAIN\\b(\\s+ANALYZE\\b)?");
    private static final Pattern TABLES = Pattern.compile("\\\\dt?|(?i)SHOW\\s+TABLES");
    private static final Pattern COLUMNS = Pattern.compile("(?:\\\\d|(?i)DESCRIBE)\\s+\"?([^\\s\"]+)\"?");
    private static final RowType TABLE_LIST = RowType.of("table", Type.VARCHAR, "columns", Type.INTEGER);
    private static final RowType COLUMN_LIST = RowType.of("column", Type.VARCHAR, "type", Type.VARCHAR);

    private final Engine engine;
    private final int threads;
    private final Map<String, Table> tables;
    private final Format format;
    private final @Nullable Path profile;
    private final CompletableFuture<?> warmUp = WarmUp.start();
    private @Nullable Sql sql;
    private int resultCount;
    private volatile boolean isCancelled;
    private volatile @Nullable Task running;

    Session(Engine engine, int threads, Catalog catalog, Format format, @Nullable Path profile) {
        this.engine = engine;
        this.threads = threads;
        this.tables = catalog.open();
        this.format = format;
        this.profile = profile;
    }

    /** Answers false if the statement asks to quit. */
    boolean execute(String statement, OutputStream out) throws IOException {
        if (statement.equals("\\q")) {
            return false;
        }
        if (resultCount > 0 && !format.isText()) {
            throw new SluiceException(
                    INVALID_ARGUMENT,
                    "a Parquet or Arrow file holds the result of one statement, and this is the second");
        }
        Optional<PlanNode> answer = answerToCommand(statement);
        PlanNode plan = answer.orElseGet(() -> sql().plan(statement));
        try (RowWriter writer = format.open(plan.outputType(), out, engine.memory())) {
            Consumer<Batch> reader = batch -> write(batch, writer);
            if (answer.isPresent()) {
                run(engine.newTask(plan), reader);
            } else {
                runQuery(statement, plan, reader);
            }
            writer.finish();
        }
        resultCount++;
        return true;
    }

    boolean hasWrittenResult() {
        return resultCount > 0;
    }

    /**
     * Ends the current statement: at once if it is running, and else as soon as it is planned. It may be too late for that one,
     * so it ends later ones too, until {@link #resume}.
     */
    void cancel() {
        isCancelled = true;
        Task task = running;
        if (task != null) {
            task.cancel();
        }
    }

    void resume() {
        isCancelled = false;
    }

    Optional<Task> running() {
        return Optional.ofNullable(running);
    }

    /** Commands become plans too, so that every format can show their answers. */
    private Optional<PlanNode> answerToCommand(String statement) throws IOException {
        Matcher explain = EXPLAIN.matcher(statement);
        if (explain.lookingAt()) {
            // Blanks keep the query's lines and columns where they were.
            PlanNode plan = sql().plan(explain.group().replaceAll("\\S", " ") + statement.substring(explain.end()));
            return Optional.of(lines(
                    "plan",
                    explain.group(1) == null
                            ? tree(plan, "")
                            : runQuery(statement, plan, batch -> {}).toString().lines()));
        }
        Matcher columns = COLUMNS.matcher(statement);
        if (columns.matches()) {
            return Optional.of(columnsOf(columns.group(1)));
        }
        if (TABLES.matcher(statement).matches()) {
            return Optional.of(values(
                    TABLE_LIST,
                    tables.entrySet().stream()
                            .map(table -> List.of(
                                    table.getKey(), table.getValue().rowType().size()))));
        }
        if (statement.equals("\\?")) {
            return Optional.of(lines("help", HELP.lines()));
        }
        if (statement.startsWith("\\")) {
            throw new SluiceException(INVALID_ARGUMENT, "there is no command " + statement + ". \\? lists them");
        }
        return Optional.empty();
    }

    private Sql sql() {
        if (sql == null) {
            // Two threads that initialize the same classes in different orders can deadlock.
            warmUp.join();
            Sql.Builder builder = Sql.builder();
            tables.forEach(builder::table);
            sql = builder.build();
        }
        return sql;
    }

    private TaskStats runQuery(String statement, PlanNode plan, Consumer<Batch> reader) throws IOException {
        if (profile == null) {
            return run(engine.newTask(plan), reader);
        }
        try (ProfileFile file = ProfileFile.open(profile)) {
            return run(file.newTask(engine, plan, statement), reader);
        }
    }

    /** Closes the task. */
    private TaskStats run(Task task, Consumer<Batch> reader) {
        try (task) {
            running = task;
            Results results = task.start(threads);
            if (isCancelled) {
                task.cancel();
            }
            results.forEach(reader);
        } finally {
            running = null;
        }
        return task.stats();
    }

    private PlanNode columnsOf(String name) {
        Table table = tables.get(name);
        if (table == null) {
            throw new SluiceException(INVALID_ARGUMENT, "there is no table \"" + name + "\" in " + tables.keySet());
        }
        RowType type = table.rowType();
        return values(
                COLUMN_LIST,
                type.names().stream()
                        .map(column -> List.of(column, type.type(column).toString())));
    }

    private static Stream<String> tree(PlanNode node, String indent) {
        return Stream.concat(
                Stream.of(indent + node.label()),
                node.sources().stream().flatMap(source -> tree(source, indent + "  ")));
    }

    private static PlanNode lines(String heading, Stream<String> lines) {
        return values(RowType.of(heading, Type.VARCHAR), lines.map(List::of));
    }

    private static PlanNode values(RowType type, Stream<List<?>> rows) {
        return PlanBuilder.values(type, rows.toList()).build();
    }

    private static void write(Batch batch, RowWriter writer) {
        try {
            writer.write(batch);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
