package dev.sluice.internal.profile;

import dev.sluice.operator.BlockingReason;
import dev.sluice.task.DriverState;
import dev.sluice.task.DriverStats;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What has a colour of its own on the timeline: a driver's state and, if that is blocked, the reason. */
record Activity(DriverState state, Optional<BlockingReason> reason) {
    static final Activity RUNNING = new Activity(DriverState.ON_THREAD, Optional.empty());

    /** In the legend's order. A driver that has not started or has ended leaves its lane empty. */
    static final List<Activity> ALL = Stream.concat(
                    Stream.of(DriverState.ON_THREAD, DriverState.ENQUEUED, DriverState.SUSPENDED, DriverState.PAUSED)
                            .map(state -> new Activity(state, Optional.empty())),
                    Stream.of(BlockingReason.values())
                            .map(reason -> new Activity(DriverState.BLOCKED, Optional.of(reason))))
            .toList();

    Duration timeOf(List<DriverStats> drivers) {
        return drivers.stream()
                .map(driver -> reason.map(driver::timeBlockedOn).orElseGet(() -> driver.timeIn(state)))
                .reduce(Duration.ZERO, Duration::plus);
    }

    String styleClass() {
        return reason.map(Enum::name).orElse(state.name()).toLowerCase(Locale.ROOT);
    }

    String words() {
        return switch (state) {
            case ON_THREAD -> "running";
            case ENQUEUED -> "queued";
            case BLOCKED -> "blocked: " + styleClass().replace('_', ' ');
            default -> styleClass();
        };
    }
}
