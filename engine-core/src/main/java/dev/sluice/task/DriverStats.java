package dev.sluice.task;

import dev.sluice.operator.BlockingReason;
import java.time.Duration;
import java.util.Optional;

/** Where one driver's time has gone, up to the snapshot. Its {@code toString} says what it waits for, and since when. */
public interface DriverStats {
    /** Names the driver by its index and the last operator of its pipeline. */
    String name();

    DriverState state();

    /** Why the driver is blocked, if it is. */
    Optional<BlockingReason> blockedOn();

    /** The time spent in a state; none is counted once the driver is terminated. */
    Duration timeIn(DriverState state);

    /** The part of the time in {@link DriverState#BLOCKED} that had this reason. */
    Duration timeBlockedOn(BlockingReason reason);
}
