package dev.sluice.task;

import java.time.Duration;
import java.util.Map;

/** What an operator or a plan node has done, summed over its drivers. */
public interface WorkStats {
    long inputRows();

    long inputBatches();

    long outputRows();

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
    int drivers();

    /** The figures that operators keep themselves, by name. */
    Map<String, Long> counters();
}
