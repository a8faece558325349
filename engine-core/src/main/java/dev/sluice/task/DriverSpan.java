package dev.sluice.task;

import dev.sluice.operator.BlockingReason;
import java.time.Duration;
import java.util.Optional;

/** A stretch of time that a driver spent in one state. Immutable; implemented by the engine. */
public interface DriverSpan {
    /** What the driver was doing; never {@link DriverState#TERMINATED}. */
    DriverState state();

    /** What the driver waited for, if it was {@link DriverState#BLOCKED}. */
    Optional<BlockingReason> reason();

    /** When the span began, counted from the task's start. */
    Duration start();

    /** How long it lasted, which is more than zero. */
    Duration length();
}
