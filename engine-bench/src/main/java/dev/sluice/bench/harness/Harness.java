package dev.sluice.bench.harness;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.Engine;
import dev.sluice.bench.data.LoadedTables;
import dev.sluice.bench.data.Source;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Measures a suite of queries and reports on it.
 *
 * <p>Each round runs every query, on Sluice and then on the peer, at each thread count. So a drift in the machine's speed hits both engines,
 * and shared kernels have seen the whole suite before any is timed, as they would have in a service.
 */
public final class Harness {
    private final HarnessOptions options;
    private final PrintWriter out;

    /** The suite at one thread count. */
    private record Lane(int threads, Engine engine, List<Contest> contests) {
        Report report() {
            return new Report(
                    threads, contests.stream().map(Contest::measurement).toList());
        }
    }

    public Harness(HarnessOptions options, PrintWriter out) {
        this.options = options;
        this.out = out;
    }

    /** Returns whether every run was right, of every query that was not refused. */
    public boolean run(String title, LoadedTables tables, List<? extends Question> queries)
            throws IOException, SQLException {
        List<Report> reports = measure(tables, queries);
        Report last = reports.get(reports.size() - 1);
        if (options.stats) {
            last.printPlans(out);
        }
        out.println(title);
        printMethod(tables);
        reports.forEach(report -> report.printTable(out, "DuckDB"));
        ObjectNode json = last.toJson();
        if (queries.stream().anyMatch(SqlQuery.class::isInstance)) {
            SqlReport sql = new SqlReport(last);
            sql.printTable(out);
            sql.addTo(json);
        }
        if (reports.size() > 1) {
            SpeedUp speedUp = new SpeedUp(reports.get(0), last);
            speedUp.printTable(out);
            json.set("speedUp", speedUp.toJson());
        }
        out.flush();
        if (options.json != null) {
            Files.writeString(options.json, json.toPrettyString());
        }
        return reports.stream().allMatch(Report::passed);
    }

    /** Gives a report for each thread count. */
    private List<Report> measure(LoadedTables tables, List<? extends Question> queries) throws SQLException {
        Path database = tables.dataSet().database();
        List<Lane> lanes = new ArrayList<>();
        try (DuckDb onFile = DuckDb.onFile(database);
                DuckDb inMemory = DuckDb.inMemory()) {
            List<DuckDb> peers = List.of();
            if (options.peer != null && tables.source() == Source.PARQUET) {
                inMemory.viewParquetFiles(tables.dataSet(), tables.openedFiles());
                peers = List.of(inMemory);
            } else if (options.peer != null && tables.columns().isEmpty()) {
                peers = List.of(inMemory);
            } else if (options.peer != null) {
                System.err.println("Loading DuckDB's in-memory tables");
                inMemory.copyTables(database, tables.columns());
                peers = List.of(inMemory, onFile);
            }
            options.threadCounts()
                    .forEach(threads -> lanes.add(new Lane(threads, newEngine(threads), new ArrayList<>())));
            System.err.println("Asking DuckDB for the answers");
            Oracle oracle = new Oracle(onFile, options.deadlineSeconds);
            List<Entry> entries =
                    queries.stream().map(query -> new Entry(query, oracle)).toList();
            for (Entry entry : entries) {
                for (Lane lane : lanes) {
                    lane.contests().add(new Contest(entry, peers));
                }
            }
            runRounds(lanes, options.warmups, false);
            runRounds(lanes, options.runs, true);
            // Afterwards, so that no run competes with the JIT compiler's work on the planner.
            for (int round = -options.warmups; round < options.runs; round++) {
                for (Entry entry : entries) {
                    entry.planAgain(round >= 0);
                }
            }
            return lanes.stream().map(Lane::report).toList();
        } finally {
            lanes.forEach(lane -> lane.engine().close());
        }
    }

    /** The tables are not the engine's, so its limit covers exactly what a query works with. */
    private Engine newEngine(int threads) {
        Engine.Builder engine = Engine.builder().threads(threads);
        if (options.memoryLimit != null) {
            engine.memoryLimit(options.memoryLimit);
        }
        return engine.build();
    }

    private void runRounds(List<Lane> lanes, int rounds, boolean measured) throws SQLException {
        for (int round = 1; round <= rounds; round++) {
            System.err.println((measured ? "Run " : "Warm-up ") + round + " of " + rounds);
            for (Lane lane : lanes) {
                for (Contest contest : lane.contests()) {
                    contest.runRound(lane.engine(), lane.threads(), options, measured);
                }
            }
        }
    }

    private void printMethod(LoadedTables tables) {
        out.printf(
                "Java %s, %s, warm-ups: %d, runs: %d. Times are medians.%n",
                Runtime.version(), options.serial ? "serial" : "parallel", options.warmups, options.runs);
        boolean loaded = !tables.columns().isEmpty();
        if (loaded) {
            out.printf(
                    Locale.ROOT,
                    "Sluice loaded its tables in %.1f s, into %d MiB. ",
                    tables.loadTime().toMillis() / 1e3,
                    tables.bytes() >> 20);
        } else if (!tables.openedFiles().isEmpty()) {
            out.print("Each run read Parquet files that DuckDB wrote, with their footers cached. ");
        }
        out.println("Every result was checked against DuckDB's.");
        if (options.memoryLimit != null) {
            out.printf(
                    Locale.ROOT,
                    "Sluice's working memory was limited to %,d bytes, and each run's peak checked against that.%n",
                    options.memoryLimit);
        }
        if (options.peer != null && loaded) {
            out.println("DuckDB's time is the better of its in-memory tables and its warm database file.");
        }
    }
}
