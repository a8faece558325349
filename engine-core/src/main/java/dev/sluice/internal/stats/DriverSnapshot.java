package dev.sluice.internal.stats;

import dev.sluice.internal.driver.DriverClock;
import dev.sluice.operator.BlockingReason;
import dev.sluice.task.DriverSpan;
import dev.sluice.task.DriverState;
import dev.sluice.task.DriverStats;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One driver's state and times. */
final class DriverSnapshot implements DriverStats {
    private final String name;
    private final DriverState state;
    private final Duration stay;
    private final @Nullable BlockingReason reason;
    private final String place;
    private final List<DriverSpan> timeline;
    private final Map<DriverState, Duration> byState = new EnumMap<>(DriverState.class);
    private final Map<BlockingReason, Duration> byReason = new EnumMap<>(BlockingReason.class);

    DriverSnapshot(DriverClock clock, long taskStartNanos) {
        this.name = clock.name();
        this.state = clock.state();
        this.stay = Duration.ofNanos(clock.lastStayNanos());
        this.reason = state == DriverState.BLOCKED ? clock.reason() : null;
        this.place = reason == null ? "" : " on " + reason + " at " + clock.waiter();
        this.timeline = clock.spans().stream()
                .map(span -> SpanSnapshot.of(span, taskStartNanos))
                .toList();
        for (DriverState each : DriverState.values()) {
            byState.put(each, Duration.ofNanos(clock.nanosIn(each)));
        }
        for (BlockingReason each : BlockingReason.values()) {
            byReason.put(each, Duration.ofNanos(clock.nanosBlockedOn(each)));
        }
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public DriverState state() {
        return state;
    }

    @Override
    public Optional<BlockingReason> blockedOn() {
        return Optional.ofNullable(reason);
    }

    @Override
    public Duration timeIn(DriverState counted) {
        return byState.getOrDefault(counted, Duration.ZERO);
    }

    @Override
    public Duration timeBlockedOn(BlockingReason counted) {
        return byReason.getOrDefault(counted, Duration.ZERO);
    }

    @Override
    public List<DriverSpan> timeline() {
        return timeline;
    }

    @Override
    public String toString() {
        String line = name + ": " + state + place;
        return state == DriverState.TERMINATED ? line : line + " for " + PlanPrinter.millis(stay);
    }
}
