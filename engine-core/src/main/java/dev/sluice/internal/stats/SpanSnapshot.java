package dev.sluice.internal.stats;

import dev.sluice.internal.driver.Timeline;
import dev.sluice.operator.BlockingReason;
import dev.sluice.task.DriverSpan;
import dev.sluice.task.DriverState;
import java.time.Duration;
import java.util.Optional;

/** One span of a driver's timeline, in the task's own time. */
record SpanSnapshot(DriverState state, Optional<BlockingReason> reason, Duration start, Duration length)
        implements DriverSpan {

    static DriverSpan of(Timeline.Span span, long taskStartNanos) {
        return new SpanSnapshot(
                span.activity().state(),
                Optional.ofNullable(span.activity().reason()),
                Duration.ofNanos(span.start() - taskStartNanos),
                Duration.ofNanos(span.end() - span.start()));
    }
}
