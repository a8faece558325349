package dev.sluice.bench.harness;

import org.jspecify.annotations.Nullable;

/**
 * What the runs of one query showed. A time is null if it was not taken, or would be that of a wrong answer.
 *
 * @param peerMs the peer's median; for DuckDB, the better of those on in-memory tables and on its database file
 * @param handBuiltMs that of a hand-built plan, where the measured one came from SQL
 * @param peakBytes the most of any run
 * @param spilledBytes the most of any run
 * @param planWithStats the plan as the last run left it
 */
public record Measurement(
        Object id,
        Verdict verdict,
        @Nullable Double engineMs,
        @Nullable Double firstRunMs,
        @Nullable Double peerMs,
        @Nullable Double handBuiltMs,
        @Nullable Planning planning,
        long peakBytes,
        long spilledBytes,
        String planWithStats) {

    public record Planning(double firstMs, double warmMs) {}

    boolean correct() {
        return verdict.correct();
    }

    @Nullable
    Double planningMs() {
        return planning == null ? null : planning.warmMs;
    }

    @Nullable
    Double firstPlanningMs() {
        return planning == null ? null : planning.firstMs;
    }

    @Nullable
    Double handBuiltRatio() {
        return engineMs == null || handBuiltMs == null ? null : engineMs / handBuiltMs;
    }

    /** Our time over the peer's. */
    public @Nullable Double ratio() {
        return engineMs == null || peerMs == null ? null : engineMs / peerMs;
    }
}
