package dev.sluice.bench.harness;

import dev.sluice.Engine;
import dev.sluice.bench.data.LoadedTables;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Measures a suite of queries and reports on it.
 *
 * <p>Each round runs every query, on Sluice and then on the peer. So a drift in the machine's speed hits both engines,
 * and shared kernels have seen the whole suite before any is timed, as they would have in a service.
 */
public final class Harness {
    private final HarnessOptions options;
    private final PrintWriter out;

    public Harness(HarnessOptions options, PrintWriter out) {
        this.options = options;
        this.out = out;
    }

    /** Returns whether every run of every query was right. */
    public boolean run(String title, LoadedTables tables, List<Query> queries) throws IOException, SQLException {
        Report report = measure(tables, queries);
        if (options.stats) {
            report.printPlans(out);
        }
        out.println(title);
        printMethod(tables);
        report.printTable(out);
        out.flush();
        if (options.json != null) {
            report.writeJson(options.json);
        }
        return report.allCorrect();
    }

    private Report measure(LoadedTables tables, List<Query> queries) throws SQLException {
        Path database = tables.dataSet().database();
        int threads = options.threadCount();
        try (Engine engine = newEngine();
                DuckDb onFile = DuckDb.onFile(database, threads);
                DuckDb inMemory = DuckDb.inMemory(threads)) {
            List<DuckDb> peers = List.of();
            if (options.peer != null) {
                System.err.println("Loading DuckDB's in-memory tables");
                inMemory.copyTables(database, tables.columns());
                peers = List.of(inMemory, onFile);
            }
            System.err.println("Asking DuckDB for the answers");
            List<Contest> contests = new ArrayList<>();
            for (Query query : queries) {
                contests.add(new Contest(query, onFile, peers));
            }
            runRounds(engine, contests, options.warmups, false);
            runRounds(engine, contests, options.runs, true);
            return new Report(contests.stream().map(Contest::measurement).toList());
        }
    }

    /** The tables are not the engine's, so its limit covers exactly what a query works with. */
    private Engine newEngine() {
        Engine.Builder engine = Engine.builder().threads(options.threadCount());
        if (options.memoryLimit != null) {
            engine.memoryLimit(options.memoryLimit);
        }
        return engine.build();
    }

    private void runRounds(Engine engine, List<Contest> contests, int rounds, boolean measured) throws SQLException {
        for (int round = 1; round <= rounds; round++) {
            System.err.println((measured ? "Run " : "Warm-up ") + round + " of " + rounds);
            for (Contest contest : contests) {
                contest.runRound(engine, options, measured);
            }
        }
    }

    private void printMethod(LoadedTables tables) {
        out.printf(
                "Java %s, %s, threads: %d, warm-ups: %d, runs: %d. Times are medians.%n",
                Runtime.version(),
                options.serial ? "serial" : "parallel",
                options.threadCount(),
                options.warmups,
                options.runs);
        out.printf(
                Locale.ROOT,
                "Sluice loaded its tables in %.1f s, into %d MiB. Every result was checked against DuckDB's.%n",
                tables.loadTime().toMillis() / 1e3,
                tables.bytes() >> 20);
        if (options.memoryLimit != null) {
            out.printf(
                    Locale.ROOT,
                    "Sluice's working memory was limited to %,d bytes, and each run's peak checked against that.%n",
                    options.memoryLimit);
        }
        if (options.peer != null) {
            out.println("DuckDB's time is the better of its in-memory tables and its warm database file.");
        }
        out.println();
    }
}
