package dev.sluice.bench.harness;

import dev.sluice.Engine;
import dev.sluice.error.SluiceException;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The runs of one query on both engines. It ends at Sluice's first wrong answer or error. Used by one thread. */
final class Contest {
    private static final Pattern FINAL_LIMIT = Pattern.compile("(?i)\\bLIMIT\\s+(\\d+)[\\s;]*$");

    /** How far past a limit the peer's rows are searched for ties. A longer tie can only fail a right answer. */
    private static final int TIE_ROWS = 1000;

    private final Query query;
    private final ExpectedResult expected;
    private final Timings timings = new Timings();
    private final Map<DuckDb, Timings> peerTimings = new LinkedHashMap<>();
    private @Nullable Double firstRunMs;
    private @Nullable String problem;
    private long peakBytes;
    private long spilledBytes;
    private String planWithStats = "";

    /** Will time each of {@code peers}. */
    Contest(Query query, ExpectedResult expected, List<DuckDb> peers) {
        this.query = query;
        this.expected = expected;
        peers.forEach(peer -> peerTimings.put(peer, new Timings()));
    }

    /** Runs Sluice once and then each peer once. */
    void runRound(Engine engine, int threads, HarnessOptions options, boolean measured) throws SQLException {
        if (problem != null) {
            return;
        }
        SluiceRun run;
        try {
            run = SluiceRun.of(engine, query.plan(), options.serial, threads);
        } catch (SluiceException e) {
            problem = e.toString();
            return;
        }
        problem = expected.difference(run.rows()).orElse(null);
        peakBytes = Math.max(peakBytes, run.stats().peakBytes());
        spilledBytes = Math.max(spilledBytes, run.stats().spilledBytes());
        if (problem == null && options.memoryLimit != null && peakBytes > options.memoryLimit) {
            problem = "its peak of " + peakBytes + " bytes passed the limit of " + options.memoryLimit;
        }
        planWithStats = run.stats().toString();
        if (firstRunMs == null) {
            firstRunMs = run.nanos() / 1e6;
        }
        if (measured) {
            timings.add(run.nanos());
        }
        StringBuilder progress = new StringBuilder("  " + query.id() + ": " + run.nanos() / 1_000_000 + " ms");
        for (Map.Entry<DuckDb, Timings> peer : peerTimings.entrySet()) {
            long nanos = peer.getKey().time(query.sql(), threads);
            if (measured) {
                peer.getValue().add(nanos);
            }
            progress.append(", DuckDB ").append(nanos / 1_000_000);
        }
        System.err.println(progress);
    }

    Measurement measurement() {
        if (problem != null) {
            return new Measurement(query.id(), problem, null, null, null, peakBytes, spilledBytes, planWithStats);
        }
        Double peerMs = peerTimings.values().stream()
                .map(Timings::medianMillis)
                .min(Double::compare)
                .orElse(null);
        return new Measurement(
                query.id(), null, timings.medianMillis(), firstRunMs, peerMs, peakBytes, spilledBytes, planWithStats);
    }

    static ExpectedResult expectedResult(Query query, DuckDb oracle) throws SQLException {
        List<Integer> sortColumns = query.sortColumns();
        Matcher clause = FINAL_LIMIT.matcher(query.sql());
        if (!clause.find()) {
            return new ExpectedResult(oracle.rows(query.sql()), sortColumns, Integer.MAX_VALUE);
        }
        int limit = Integer.parseInt(clause.group(1));
        return new ExpectedResult(oracle.rows(clause.replaceFirst("LIMIT " + (limit + TIE_ROWS))), sortColumns, limit);
    }
}
