package dev.sluice.task;

import java.time.Duration;
import java.util.Map;

/** What an operator or a plan node has done, summed over its drivers. Immutable; implemented by the engine. */
public interface WorkStats {
    /** The rows that it took; none for a source. */
    long inputRows();

    /** The batches that those rows came in. */
    long inputBatches();

    /** The rows that it gave. */
    long outputRows();

    /** The batches that those rows left in. */
    long outputBatches();

    /** The time spent inside calls. */
    Duration time();

    /** The time that drivers waited here, counted as each wait ends. */
    Duration blockedTime();

    /** For a node, the most that it held at once; for an operator, the sum of its drivers' peaks. */
    long peakBytes();

    /** The bytes written to spill files. Rows that are spilled twice count twice. */
    long spilledBytes();

    /** How many drivers ran it; for a node, the most that ran any of its operators. */
    int driverCount();

    /** The figures that operators keep themselves, by name. */
    Map<String, Long> counters();
}
