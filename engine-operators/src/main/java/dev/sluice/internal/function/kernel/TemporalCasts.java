package dev.sluice.internal.function.kernel;

import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.type.Interval;
import dev.sluice.type.Type;
import dev.sluice.type.Type.Kind;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The casts among dates, times, timestamps and intervals. Those to and from an instant use the task's time zone. */
public final class TemporalCasts {
    private TemporalCasts() {}

    /** Whether a type is DATE, TIMESTAMP or TIMESTAMP_TZ; each of them widens to the next. */
    public static boolean isPointInTime(Type type) {
        return type.kind() == Kind.DATE || type.kind() == Kind.TIMESTAMP || type.kind() == Kind.TIMESTAMP_TZ;
    }

    /** Null if there is no such cast. */
    public static @Nullable Kernel between(Type from, Type to) {
        if (isPointInTime(from) && (isPointInTime(to) || (to.kind() == Kind.TIME && from.kind() != Kind.DATE))) {
            return RowKernels.ofLongs((call, row) -> {
                ZoneId zone = call.task().timeZone();
                return fromLocal(to, toLocal(from, RowKernels.longAt(call, 0, row), zone), zone);
            });
        }
        if (from.kind() == Kind.INTERVAL && to.kind() == Kind.TIME) {
            return RowKernels.ofLongs(
                    (call, row) -> Micros.timeOfDay(call.argument(0).highAt(row)));
        }
        if (from.kind() == Kind.TIME && to.kind() == Kind.INTERVAL) {
            return RowKernels.forEach((call, row) ->
                    Micros.setInterval(call.result(), row, new Interval(0, 0, RowKernels.longAt(call, 0, row))));
        }
        return null;
    }

    /** A date, time or timestamp as the microseconds that local clocks show. */
    public static long toLocal(Type type, long value, ZoneId zone) {
        return switch (type.kind()) {
            case DATE -> Micros.ofDays(value);
            case TIMESTAMP_TZ -> Micros.toLocal(value, zone);
            default -> value;
        };
    }

    /** The reverse of {@link #toLocal}, which drops what the type does not hold. */
    public static long fromLocal(Type type, long local, ZoneId zone) {
        return switch (type.kind()) {
            case DATE -> Micros.toDays(local);
            case TIME -> Micros.timeOfDay(local);
            case TIMESTAMP_TZ -> Micros.toInstant(local, zone);
            default -> local;
        };
    }
}
