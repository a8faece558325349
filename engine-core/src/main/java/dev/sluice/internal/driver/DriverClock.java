package dev.sluice.internal.driver;

import dev.sluice.operator.BlockingReason;
import dev.sluice.task.DriverState;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A driver's state, and the time that it has spent in each. It outlives the driver and holds none of its operators.
 * Guarded by the task lock; a {@link #copy} is its reader's own.
 */
public final class DriverClock {
    private static final int STATES = DriverState.values().length;
    private static final int REASONS = BlockingReason.values().length;

    private final Stage sink;
    private final int driverIndex;
    private final long[] nanosByState = new long[STATES];
    private final @Nullable Timeline timeline;

    /** Made when the first wait ends. */
    private long @Nullable [] nanosByReason;

    private DriverState state = DriverState.CREATED;
    private long since;
    private long lastStayNanos;
    private @Nullable Stage waiter;
    private BlockingReason reason = BlockingReason.OTHER;

    DriverClock(Stage sink, int driverIndex, boolean traced, long now) {
        this.sink = sink;
        this.driverIndex = driverIndex;
        this.timeline = traced ? new Timeline() : null;
        this.since = now;
    }

    public String name() {
        return "driver " + driverIndex + " into " + sink;
    }

    public DriverState state() {
        return state;
    }

    /** Why the driver is blocked, if it is. */
    public BlockingReason reason() {
        return reason;
    }

    /** The operator at which the driver is blocked, which it must be. */
    public Stage waiter() {
        return Objects.requireNonNull(waiter);
    }

    public long nanosIn(DriverState counted) {
        return nanosByState[slot(counted)];
    }

    public long nanosBlockedOn(BlockingReason counted) {
        return nanosByReason == null ? 0 : nanosByReason[slot(counted)];
    }

    /** How long the state before the last move lasted; in a copy, how long the present one has. */
    public long lastStayNanos() {
        return lastStayNanos;
    }

    /** Empty unless the task is traced. */
    public List<Timeline.Span> spans() {
        return timeline == null ? List.of() : timeline.spans();
    }

    void moveTo(DriverState next, long now) {
        // Threads read the time before they take the lock, so a later move may bring an earlier reading.
        lastStayNanos = state == DriverState.TERMINATED ? 0 : Math.max(0, now - since);
        since += lastStayNanos;
        nanosByState[slot(state)] += lastStayNanos;
        if (state == DriverState.BLOCKED) {
            waits()[slot(reason)] += lastStayNanos;
        }
        if (timeline != null) {
            Timeline.Activity activity = new Timeline.Activity(state, state == DriverState.BLOCKED ? reason : null);
            timeline.add(new Timeline.Span(activity, since - lastStayNanos, since));
        }
        state = next;
    }

    long nanosInState(long now) {
        return now - since;
    }

    Stage sink() {
        return sink;
    }

    int driverIndex() {
        return driverIndex;
    }

    void add(DriverClock other) {
        Arrays.setAll(nanosByState, i -> nanosByState[i] + other.nanosByState[i]);
        for (int i = 0; other.nanosByReason != null && i < REASONS; i++) {
            waits()[i] += other.nanosByReason[i];
        }
        if (timeline != null) {
            other.spans().forEach(timeline::add);
        }
    }

    void waitsAt(Stage stage, BlockingReason why) {
        waiter = stage;
        reason = why;
    }

    /** The figures as they stand, with the present state counted up to {@code now}. */
    DriverClock copy(long now) {
        DriverClock copy = new DriverClock(sink, driverIndex, timeline != null, since);
        copy.add(this);
        copy.state = state;
        copy.waiter = waiter;
        copy.reason = reason;
        copy.moveTo(state, now);
        return copy;
    }

    private long[] waits() {
        if (nanosByReason == null) {
            nanosByReason = new long[REASONS];
        }
        return nanosByReason;
    }

    @SuppressWarnings("EnumOrdinal") // An EnumMap would box on every move.
    private static int slot(Enum<?> key) {
        return key.ordinal();
    }
}
