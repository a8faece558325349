package dev.sluice.task;

import dev.sluice.error.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A snapshot of a task. Its {@code toString} prints the plan as a tree, with each node's figures, and then what each open
 * driver is doing or waiting for. Immutable, and it keeps nothing of the task alive; implemented by the engine.
 */
public interface TaskStats {
    /** The task's {@link Task#id}. */
    long id();

    /** The task's {@linkplain TaskOptions.Builder#label label}, which is empty if it was given none. */
    String label();

    /** Where the task stood. */
    TaskState state();

    /** The code of the task's {@link Task#error}, if it had one. */
    Optional<ErrorCode> errorCode();

    /** From the task's start to its completion, or to now. */
    Duration wallTime();

    /** The most pool memory that the task has held at once. */
    long peakBytes();

    /** The bytes that all its nodes have written to spill files. */
    long spilledBytes();

    /** The time that drivers have waited for memory or for their query's turn to start, summed over them. */
    Duration memoryWaitTime();

    /** How many drivers are waiting for a future. */
    int blockedDrivers();

    /** Every driver that the task has started, closed ones too. Those of ended groups or barriers are summed by name. */
    List<DriverStats> drivers();

    /**
     * The plan as it was compiled, each node before its sources and at the index of its id. Node 0 is the engine's own,
     * which delivers the results, and node 1 is the plan's root. Empty until the task starts.
     */
    List<NodeStats> nodes();

    /** All of this as one line of JSON, in the format that the manual gives. Later releases may add fields. */
    String toJson();

    /**
     * A profile for people to read: one HTML page, to be stored as UTF-8, that has no script and loads nothing. It draws the
     * plan with each node's rows, time and memory, and each driver's timeline if the task is {@linkplain
     * TaskOptions.Builder#trace traced}. It holds the label and the plan's names and literals. Any release may change its layout.
     */
    String toHtml();
}
