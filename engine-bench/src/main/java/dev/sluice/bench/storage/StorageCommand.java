package dev.sluice.bench.storage;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.formats.Parquet;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code storage} command. An answer that is not DuckDB's exits with 1. */
@Command(
        name = "storage",
        description = "Measures scans of a Parquet file in storage that is slow to answer.",
        showDefaultValues = true,
        sortOptions = false)
public final class StorageCommand implements Callable<Integer> {
    /** The file is mapped as one buffer. */
    private static final long MAX_ROWS = 60_000_000;

    @Option(names = "--rows", paramLabel = "N", description = "The file's rows.")
    long rows = 6_000_000;

    @Option(names = "--latency", paramLabel = "MS", description = "How long each request takes.")
    int latency = 30;

    @Option(names = "--threads", paramLabel = "N", description = "The engine's threads.")
    int threads = 2;

    @Option(
            names = "--drivers",
            paramLabel = "N",
            description = "Each scan's drivers, which may be more than the threads.")
    int drivers = 2;

    @Option(
            names = "--runs",
            paramLabel = "N",
            description = "Timed runs, of which the median counts. As many warm up.")
    int runs = 5;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Spec
    @SuppressWarnings("NullAway.Init") // Picocli sets it.
    CommandSpec spec;

    /** The figures of one run. */
    private record Run(double millis, long requests, long bytes, boolean right) {}

    @Override
    public Integer call() throws IOException, SQLException {
        if (rows < 1 || rows > MAX_ROWS || latency < 0 || threads < 1 || drivers < 1 || runs < 1) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--rows must be from 1 to " + MAX_ROWS
                            + ", --latency at least 0, and --threads, --drivers and --runs positive");
        }
        Path path = Files.createTempFile("sluice-sales", ".parquet");
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duckDb.createStatement()) {
            String quoted = "'" + path.toString().replace("'", "''") + "'";
            sql.execute("COPY (" + SalesScan.rows(rows) + ") TO " + quoted + " (FORMAT parquet)");
            sql.execute("CREATE VIEW sales AS FROM read_parquet(" + quoted + ")");
            try (FileChannel channel = FileChannel.open(path);
                    Engine engine = Engine.builder().threads(threads).build()) {
                return report(engine, channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size()), sql) ? 0 : 1;
            }
        } finally {
            Files.deleteIfExists(path);
        }
    }

    private boolean report(Engine engine, ByteBuffer file, Statement sql) throws SQLException {
        PrintWriter out = spec.commandLine().getOut();
        SlowStorage fast = new SlowStorage(file, 0);
        SlowStorage slow = new SlowStorage(file, latency);
        Table fastTable = Parquet.table(fast.files());
        Table slowTable = Parquet.table(slow.files());
        out.printf(
                Locale.ROOT,
                "%,d rows, %.1f MB, threads: %d, drivers: %d. Requests to make the table: %d%n%n",
                rows,
                file.capacity() / 1e6,
                threads,
                drivers,
                slow.requests());
        out.printf(
                Locale.ROOT,
                "%-12s %12s %13s %9s %8s %14s%n",
                "scan",
                "no latency",
                latency + " ms latency",
                "requests",
                "MB",
                "one at a time");
        boolean allRight = true;
        for (SalesScan scan : SalesScan.values()) {
            List<Object> expected = row(sql, scan.sql());
            Run warmUp = median(engine, scan.plan(fastTable), fast, expected);
            Run near = median(engine, scan.plan(fastTable), fast, expected);
            Run far = median(engine, scan.plan(slowTable), slow, expected);
            boolean right = warmUp.right && near.right && far.right;
            out.printf(
                    Locale.ROOT,
                    "%-12s %9.1f ms %10.1f ms %9d %8.1f %11.1f ms%s%n",
                    scan.name().toLowerCase(Locale.ROOT),
                    near.millis,
                    far.millis,
                    far.requests,
                    far.bytes / 1e6,
                    near.millis + (double) far.requests * latency,
                    right ? "" : "  WRONG");
            allRight &= right;
        }
        out.println("\n\"One at a time\" is computed: the time with no latency, plus the latency of every request.");
        out.flush();
        return allRight;
    }

    /** The median run, or a wrong one if there is any. */
    private Run median(Engine engine, PlanNode plan, SlowStorage storage, List<Object> expected) {
        List<Run> all = new ArrayList<>();
        for (int i = 0; i < runs; i++) {
            long requests = storage.requests();
            long bytes = storage.bytes();
            long start = System.nanoTime();
            try (Task task = engine.newTask(plan)) {
                boolean right = task.start(drivers).toRows().equals(List.of(expected));
                all.add(new Run(
                        (System.nanoTime() - start) / 1e6,
                        storage.requests() - requests,
                        storage.bytes() - bytes,
                        right));
            }
        }
        all.sort(Comparator.comparingDouble(Run::millis));
        return all.stream().filter(run -> !run.right).findAny().orElse(all.get(runs / 2));
    }

    private static List<Object> row(Statement sql, String query) throws SQLException {
        try (ResultSet result = sql.executeQuery(query)) {
            List<Object> row = new ArrayList<>();
            result.next();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.add(result.getObject(column));
            }
            return row;
        }
    }
}
