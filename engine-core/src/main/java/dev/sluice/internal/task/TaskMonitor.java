package dev.sluice.internal.task;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.driver.DriverClock;
import dev.sluice.internal.driver.DriverRoster;
import dev.sluice.internal.driver.NodeScope;
import dev.sluice.internal.driver.TaskTag;
import dev.sluice.internal.jfr.Jfr;
import dev.sluice.internal.jfr.TaskEvent;
import dev.sluice.internal.stats.Progress;
import dev.sluice.internal.stats.TaskSnapshot;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.memory.MemoryPool;
import dev.sluice.task.DriverState;
import dev.sluice.task.TaskState;
import dev.sluice.task.TaskStats;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** One task as it looks from outside. It only reads, and whoever asks does the work. Thread-safe. */
final class TaskMonitor {
    /** A plan that has read all its input may still have much to sort or to deliver. */
    private static final double MOST_PROGRESS_WHILE_RUNNING = 0.99;

    private final TaskTag tag;
    private final TaskLock lock;
    private final Lifecycle lifecycle;
    private final MemoryPool pool;
    private final @Nullable TaskEvent event;

    // Written under the lock.
    private @Nullable DriverRoster roster;
    private volatile List<NodeScope> nodes = List.of();
    private OptionalDouble progress = OptionalDouble.empty();

    TaskMonitor(TaskTag tag, TaskLock lock, Lifecycle lifecycle, MemoryPool pool) {
        this.tag = tag;
        this.lock = lock;
        this.lifecycle = lifecycle;
        this.pool = pool;
        this.event = Jfr.isStarted() ? new TaskEvent(tag.id(), tag.label()) : null;
    }

    void compiled(TaskLock.Held held, DriverRoster drivers, List<NodeScope> plan) {
        roster = drivers;
        nodes = plan;
    }

    void completed() {
        if (event != null) {
            event.finish(this::stats);
        }
    }

    TaskStats stats() {
        TaskState state;
        SluiceException error;
        Duration wallTime;
        long startNanos;
        List<DriverClock> clocks;
        try (TaskLock.Held held = lock.acquire()) {
            state = lifecycle.state();
            error = lifecycle.error();
            wallTime = lifecycle.wallTime(held);
            startNanos = lifecycle.startNanos(held);
            clocks = roster == null ? List.of() : roster.readClocks(held);
        }
        return new TaskSnapshot(
                tag.id(),
                tag.label(),
                state,
                Optional.ofNullable(error).map(SluiceException::code),
                wallTime,
                pool.peakBytes(),
                TaskSnapshot.readDrivers(clocks, startNanos),
                TaskSnapshot.readNodes(nodes));
    }

    OptionalDouble progress() {
        OptionalDouble estimate = lifecycle.isRunning() ? Progress.of(nodes) : OptionalDouble.empty();
        try (TaskLock.Held ignored = lock.acquire()) {
            if (lifecycle.state() == TaskState.FINISHED) {
                return OptionalDouble.of(1);
            }
            // Asked again, since the scans of a task that has just ended expect no more splits, and so look done.
            if (lifecycle.isRunning() && estimate.isPresent()) {
                double capped = Math.min(estimate.getAsDouble(), MOST_PROGRESS_WHILE_RUNNING);
                progress = OptionalDouble.of(Math.max(capped, progress.orElse(0)));
            }
            return progress;
        }
    }

    int countDrivers(DriverState state) {
        try (TaskLock.Held held = lock.acquire()) {
            return roster == null ? 0 : roster.count(held, state);
        }
    }
}
