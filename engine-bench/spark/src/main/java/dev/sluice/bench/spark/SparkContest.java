package dev.sluice.bench.spark;

import dev.sluice.bench.harness.Measurement;
import dev.sluice.bench.harness.Timings;
import dev.sluice.bench.harness.Verdict;
import dev.sluice.bench.harness.Verdict.Outcome;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** The runs of one query with Sluice and without. It ends at the first wrong answer or error. Used by one thread. */
final class SparkContest {
    private final SparkSession spark;
    private final int number;
    private final String sql;
    private final Timings sluiceTimings = new Timings();
    private final Timings plainTimings = new Timings();

    private Verdict verdict = Verdict.CORRECT;
    private boolean ended;
    private int rounds;
    private @Nullable Double firstRunMs;
    private long peakBytes;
    private long spilledBytes;
    private String plan = "";

    SparkContest(SparkSession spark, int number, String sql) {
        this.spark = spark;
        this.number = number;
        this.sql = sql;
    }

    /** Runs each side once. They take turns at going first, since the second finds warm caches. */
    void runRound(boolean measured) {
        if (ended) {
            return;
        }
        boolean sluiceFirst = (number + rounds++) % 2 == 0;
        try {
            SparkRun first = SparkRun.of(spark, sql, sluiceFirst);
            SparkRun second = SparkRun.of(spark, sql, !sluiceFirst);
            add(sluiceFirst ? first : second, sluiceFirst ? second : first, measured);
        } catch (Exception e) { // Scala throws checked exceptions without declaring them.
            System.err.println("  " + number + ": " + e);
            end(Outcome.FAILED, e.toString());
        }
    }

    Measurement measurement() {
        return new Measurement(
                number,
                verdict,
                ended ? null : sluiceTimings.medianMillis(),
                ended ? null : firstRunMs,
                ended ? null : plainTimings.medianMillis(),
                null,
                null,
                peakBytes,
                spilledBytes,
                plan);
    }

    private void add(SparkRun sluice, SparkRun plain, boolean measured) {
        System.err.printf(
                "  %d: %d ms, Spark %d; %s%n",
                number, sluice.nanos() / 1_000_000, plain.nanos() / 1_000_000, sluice.coverage());
        if (firstRunMs == null) {
            firstRunMs = sluice.nanos() / 1e6;
        }
        if (measured) {
            sluiceTimings.add(sluice.nanos());
            plainTimings.add(plain.nanos());
        }
        peakBytes = Math.max(peakBytes, sluice.peakBytes());
        spilledBytes = Math.max(spilledBytes, sluice.spilledBytes());
        plan = sluice.plan();

        if (!sluice.coverage().isEnough()) {
            verdict = new Verdict(Outcome.FAILED, "only " + sluice.coverage());
        }
        if (!plain.coverage().isNone()) {
            end(Outcome.FAILED, "with the plugin off, " + plain.coverage());
        }
        sluice.differenceFrom(plain).ifPresent(difference -> end(Outcome.WRONG, difference));
    }

    private void end(Outcome outcome, String reason) {
        verdict = new Verdict(outcome, reason);
        ended = true;
    }
}
