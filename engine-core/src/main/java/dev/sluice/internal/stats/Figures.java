package dev.sluice.internal.stats;

import dev.sluice.internal.driver.Stage;
import dev.sluice.internal.driver.Tally;
import dev.sluice.task.WorkStats;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** The figures of an operator or a plan node. They are summed while the snapshot is made, and fixed from then on. */
abstract class Figures implements WorkStats {
    long inputRows;
    long inputBatches;
    long outputRows;
    long outputBatches;
    long peakBytes;
    private long nanos;
    private long blockedNanos;
    private long spilledBytes;
    private int drivers;
    private final Map<String, Long> counters = new TreeMap<>();

    /** Adds the figures that sum alike over drivers and over operators. */
    final void addEffort(Stage stage) {
        drivers = Math.max(drivers, stage.driversMade());
        for (Tally tally : stage.tallies()) {
            nanos += tally.nanos;
            blockedNanos += tally.blockedNanos;
            spilledBytes += tally.spilledBytes();
            tally.addCountersTo(counters);
        }
    }

    final void addOutput(Stage stage) {
        for (Tally tally : stage.tallies()) {
            outputRows += tally.outputRows;
            outputBatches += tally.outputBatches;
        }
    }

    @Override
    public final long inputRows() {
        return inputRows;
    }

    @Override
    public final long inputBatches() {
        return inputBatches;
    }

    @Override
    public final long outputRows() {
        return outputRows;
    }

    @Override
    public final long outputBatches() {
        return outputBatches;
    }

    @Override
    public final Duration time() {
        return Duration.ofNanos(nanos);
    }

    @Override
    public final Duration blockedTime() {
        return Duration.ofNanos(blockedNanos);
    }

    @Override
    public final long peakBytes() {
        return peakBytes;
    }

    @Override
    public final long spilledBytes() {
        return spilledBytes;
    }

    @Override
    public final int driverCount() {
        return drivers;
    }

    @Override
    public final Map<String, Long> counters() {
        return Collections.unmodifiableMap(counters);
    }
}
