package dev.sluice.task;

import dev.sluice.operator.BlockingReason;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Where one driver's time has gone, up to the snapshot. Its {@code toString} says what it waits for, and since when.
 * Immutable; implemented by the engine.
 */
public interface DriverStats {
    /** Names the driver by its index and the last operator of its pipeline. */
    String name();

    /** Where the driver stood. */
    DriverState state();

    /** Why the driver is blocked, if it is. */
    Optional<BlockingReason> blockedOn();

    /** The time spent in a state; none is counted once the driver is terminated. */
    Duration timeIn(DriverState state);

    /** The part of the time in {@link DriverState#BLOCKED} that had this reason. */
    Duration timeBlockedOn(BlockingReason reason);

    /**
     * What the driver did when, in order and without overlap; empty unless the task is {@linkplain TaskOptions.Builder#trace
     * traced}. There are at most 2,048 spans: past that, short ones that are close together are summed by state and reason.
     * Where drivers that are summed by name ran at once, it shows one of them.
     */
    List<DriverSpan> timeline();
}
