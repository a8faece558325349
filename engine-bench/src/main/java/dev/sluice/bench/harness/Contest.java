package dev.sluice.bench.harness;

import dev.sluice.Engine;
import dev.sluice.bench.harness.Verdict.Outcome;
import dev.sluice.error.SluiceException;
import dev.sluice.plan.PlanNode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The runs of one query on both engines. It ends at Sluice's first wrong answer or error. Used by one thread. */
final class Contest {
    /** The runs of one of Sluice's plans. */
    private static final class Series {
        final String label;
        final PlanNode plan;
        final Timings timings = new Timings();

        @Nullable
        Double firstRunMs;

        long peakBytes;
        long spilledBytes;
        String planWithStats = "";

        Series(String label, PlanNode plan) {
            this.label = label;
            this.plan = plan;
        }

        void add(SluiceRun run, boolean measured) {
            peakBytes = Math.max(peakBytes, run.stats().peakBytes());
            spilledBytes = Math.max(spilledBytes, run.stats().spilledBytes());
            planWithStats = run.stats().toString();
            if (firstRunMs == null) {
                firstRunMs = run.nanos() / 1e6;
            }
            if (measured) {
                timings.add(run.nanos());
            }
        }
    }

    private final Entry entry;

    /** The plan that is reported on, and then any hand-built one. */
    private final List<Series> plans = new ArrayList<>();

    private final Map<DuckDb, Timings> peerTimings = new LinkedHashMap<>();
    private Verdict verdict;
    private int rounds;

    /** Will time each of {@code peers}. */
    Contest(Entry entry, List<DuckDb> peers) {
        this.entry = entry;
        this.verdict = entry.verdict();
        peers.forEach(peer -> peerTimings.put(peer, new Timings()));
        if (verdict.correct()) {
            plans.add(new Series("", entry.plan()));
            PlanNode handBuilt = entry.handBuilt();
            if (handBuilt != null) {
                plans.add(new Series("hand-built: ", handBuilt));
            }
        }
    }

    /** Runs each plan once and then each peer once. Plans take turns at going first, since the second finds warm caches. */
    void runRound(Engine engine, int threads, HarnessOptions options, boolean measured) throws SQLException {
        List<Series> turns = new ArrayList<>(plans);
        Collections.rotate(turns, rounds++);
        List<String> progress = new ArrayList<>();
        for (Series series : turns) {
            if (!verdict.correct()) {
                return;
            }
            try {
                SluiceRun run = SluiceRun.of(engine, series.plan, options, threads);
                series.add(run, measured);
                verdict = judge(run, series.label, options.memoryLimit);
                progress.add(series.label + run.nanos() / 1_000_000 + " ms");
            } catch (SluiceException e) {
                verdict = Verdict.of(e);
            }
        }
        if (!verdict.correct()) {
            return;
        }
        for (Map.Entry<DuckDb, Timings> peer : peerTimings.entrySet()) {
            long nanos = peer.getKey().time(entry.question().sql(), threads);
            if (measured) {
                peer.getValue().add(nanos);
            }
            progress.add("DuckDB " + nanos / 1_000_000);
        }
        System.err.println("  " + entry.question().id() + ": " + String.join(", ", progress));
    }

    Measurement measurement() {
        Object id = entry.question().id();
        if (plans.isEmpty()) {
            return new Measurement(id, verdict, null, null, null, null, null, 0, 0, "");
        }
        Series own = plans.get(0);
        Series handBuilt = plans.size() > 1 ? plans.get(1) : null;
        boolean timed = verdict.correct();
        return new Measurement(
                id,
                verdict,
                timed ? own.timings.medianMillis() : null,
                timed ? own.firstRunMs : null,
                timed ? bestPeerMillis() : null,
                timed && handBuilt != null ? handBuilt.timings.medianMillis() : null,
                entry.planning(),
                own.peakBytes,
                own.spilledBytes,
                own.planWithStats + (handBuilt == null ? "" : "\nHand-built\n" + handBuilt.planWithStats));
    }

    private @Nullable Double bestPeerMillis() {
        return peerTimings.values().stream()
                .map(Timings::medianMillis)
                .min(Double::compare)
                .orElse(null);
    }

    private Verdict judge(SluiceRun run, String label, @Nullable Long memoryLimit) {
        long peak = run.stats().peakBytes();
        if (memoryLimit != null && peak > memoryLimit) {
            return new Verdict(
                    Outcome.FAILED, label + "its peak of " + peak + " bytes passed the limit of " + memoryLimit);
        }
        return entry.expected()
                .difference(run.rows())
                .map(difference -> new Verdict(Outcome.WRONG, label + difference))
                .orElse(Verdict.CORRECT);
    }
}
