package dev.sluice.bench.harness;

import org.jspecify.annotations.Nullable;

/**
 * What the runs of one query showed. A time is null if it was not taken, or would be that of a wrong answer.
 *
 * @param problem why the query's answer is wrong or missing; null if every run was right
 * @param peerMs the better of the peer's medians on in-memory tables and on its database file
 * @param peakBytes the most of any run
 * @param spilledBytes the most of any run
 * @param planWithStats the plan as the last run left it
 */
record Measurement(
        Object id,
        @Nullable String problem,
        @Nullable Double engineMs,
        @Nullable Double firstRunMs,
        @Nullable Double peerMs,
        long peakBytes,
        long spilledBytes,
        String planWithStats) {

    boolean correct() {
        return problem == null;
    }

    /** Our time over the peer's. */
    @Nullable
    Double ratio() {
        return engineMs == null || peerMs == null ? null : engineMs / peerMs;
    }
}
