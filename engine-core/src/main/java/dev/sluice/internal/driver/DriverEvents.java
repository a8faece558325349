package dev.sluice.internal.driver;

import dev.sluice.internal.jfr.SliceEvent;
import dev.sluice.internal.jfr.WaitEvent;
import dev.sluice.task.DriverState;
import org.jspecify.annotations.Nullable;

/**
 * Turns one driver's moves into Flight Recorder's events. Made only once that has started. Guarded by the task lock, under
 * which it commits: that only writes to a buffer, and whoever streams the events reads them on a thread of their own.
 */
final class DriverEvents {
    private final TaskTag task;
    private final DriverClock clock;
    private @Nullable SliceEvent slice;
    private @Nullable WaitEvent wait;

    DriverEvents(TaskTag task, DriverClock clock) {
        this.task = task;
        this.clock = clock;
    }

    void movedTo(DriverState next) {
        if (slice != null) {
            slice.finish(clock::name);
        }
        if (wait != null) {
            wait.finish(clock::name, clock.waiter()::toString, clock.reason());
        }
        slice = next == DriverState.ON_THREAD ? new SliceEvent(task.id(), task.label()) : null;
        wait = next == DriverState.BLOCKED ? new WaitEvent(task.id(), task.label()) : null;
    }
}
