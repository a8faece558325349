package dev.sluice.internal.function.time;

import static dev.sluice.error.ErrorCode.DIVISION_BY_ZERO;
import static dev.sluice.internal.function.kernel.RowKernels.longAt;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.DATE;
import static dev.sluice.type.Type.DOUBLE;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.INTERVAL;
import static dev.sluice.type.Type.TIME;
import static dev.sluice.type.Type.TIMESTAMP;
import static dev.sluice.type.Type.TIMESTAMP_TZ;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.internal.function.kernel.Micros;
import dev.sluice.internal.function.kernel.RowKernels;
import dev.sluice.internal.function.kernel.TemporalCasts;
import dev.sluice.type.Interval;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/** The forms of the arithmetic operators that take dates, times and intervals. A DATE widens to a TIMESTAMP. */
public final class TimeArithmetic {
    private static final String SHIFT = "Moves by the months, clamping the day; then by the days; then by the time.";

    private TimeArithmetic() {}

    @FunctionalInterface
    private interface IntervalRow {
        Interval apply(Invocation call, int row);
    }

    public static Family family() {
        Family family = new Family("Date and time arithmetic")
                .add("plus(date, days)", List.of(DATE, BIGINT), DATE, "A later date.", days(1))
                .add("minus(date, days)", List.of(DATE, BIGINT), DATE, "An earlier date.", days(-1))
                .add("minus(end, start)", List.of(DATE, DATE), INTEGER, "The days between.", days(-1))
                .add(
                        "plus(date, time)",
                        List.of(DATE, TIME),
                        TIMESTAMP,
                        "That time on that day.",
                        RowKernels.ofLongs(TimeArithmetic::atTime));
        for (Type type : List.of(TIMESTAMP, TIMESTAMP_TZ, TIME)) {
            String shift = type.equals(TIME) ? "Moves by the interval's time, around the clock." : SHIFT;
            family.add("plus(t, by)", List.of(type, INTERVAL), type, shift, shifted(0, 1, false))
                    .add("plus(by, t)", List.of(INTERVAL, type), type, "The same.", shifted(1, 0, false))
                    .add("minus(t, by)", List.of(type, INTERVAL), type, "The same, backward.", shifted(0, 1, true))
                    .add(
                            "minus(end, start)",
                            List.of(type, type),
                            INTERVAL,
                            "Days of 24 hours, and the rest.",
                            intervals(TimeArithmetic::elapsed));
        }
        List<Type> two = List.of(INTERVAL, INTERVAL);
        return family.add(
                        "plus(a, b)",
                        two,
                        INTERVAL,
                        "The sum of each part.",
                        intervals((call, row) -> Intervals.plus(at(call, 0, row), at(call, 1, row))))
                .add(
                        "minus(a, b)",
                        two,
                        INTERVAL,
                        "The difference of each part.",
                        intervals(TimeArithmetic::difference))
                .add(
                        "negate(a)",
                        List.of(INTERVAL),
                        INTERVAL,
                        "Each part negated.",
                        intervals((call, row) -> Intervals.negated(at(call, 0, row))))
                .add(
                        "times(a, factor)",
                        List.of(INTERVAL, DOUBLE),
                        INTERVAL,
                        "Fractions pass down as months of 30 days and days of 24 hours.",
                        multiplied(0, 1))
                .add("times(factor, a)", List.of(DOUBLE, INTERVAL), INTERVAL, "The same.", multiplied(1, 0))
                .add(
                        "divide(a, divisor)",
                        List.of(INTERVAL, DOUBLE),
                        INTERVAL,
                        "The same.",
                        intervals(TimeArithmetic::divided));
    }

    private static Kernel days(int sign) {
        return RowKernels.ofLongs((call, row) ->
                Math.toIntExact(Math.addExact(longAt(call, 0, row), Math.multiplyExact(longAt(call, 1, row), sign))));
    }

    private static long atTime(Invocation call, int row) {
        return Math.addExact(Micros.ofDays(longAt(call, 0, row)), longAt(call, 1, row));
    }

    private static Kernel shifted(int time, int interval, boolean backward) {
        return RowKernels.ofLongs((call, row) -> {
            Interval by = at(call, interval, row);
            return shift(
                    call.result().type(),
                    longAt(call, time, row),
                    backward ? Intervals.negated(by) : by,
                    call.task().timeZone());
        });
    }

    /** Months and days move the local clock, so a day may have 23 hours; the time moves the instant. */
    private static long shift(Type type, long value, Interval by, ZoneId zone) {
        if (type.equals(TIME)) {
            return Micros.timeOfDay(value + Micros.timeOfDay(by.micros()));
        }
        long moved = value;
        if (by.months() != 0 || by.days() != 0) {
            long local = TemporalCasts.toLocal(type, value, zone);
            long day = LocalDate.ofEpochDay(Micros.toDays(local))
                            .plusMonths(by.months())
                            .toEpochDay()
                    + by.days();
            moved = TemporalCasts.fromLocal(type, Math.addExact(Micros.ofDays(day), Micros.timeOfDay(local)), zone);
        }
        return Math.addExact(moved, by.micros());
    }

    private static Interval elapsed(Invocation call, int row) {
        return Intervals.ofMicros(Math.subtractExact(longAt(call, 0, row), longAt(call, 1, row)));
    }

    private static Interval difference(Invocation call, int row) {
        return Intervals.plus(at(call, 0, row), Intervals.negated(at(call, 1, row)));
    }

    private static Kernel multiplied(int interval, int factor) {
        return intervals(
                (call, row) -> Intervals.scaled(at(call, interval, row), finite(call, factor, row), BigDecimal.ONE));
    }

    private static Interval divided(Invocation call, int row) {
        BigDecimal divisor = finite(call, 1, row);
        if (divisor.signum() == 0) {
            throw call.failure(DIVISION_BY_ZERO, "divides by zero", row);
        }
        return Intervals.scaled(at(call, 0, row), BigDecimal.ONE, divisor);
    }

    private static BigDecimal finite(Invocation call, int argument, int row) {
        double value = RowKernels.doubleAt(call, argument, row);
        if (!Double.isFinite(value)) {
            throw call.overflow(row);
        }
        return BigDecimal.valueOf(value);
    }

    private static Interval at(Invocation call, int argument, int row) {
        return Micros.intervalAt(call.argument(argument), row);
    }

    private static Kernel intervals(IntervalRow function) {
        return RowKernels.forEach((call, row) -> Micros.setInterval(call.result(), row, function.apply(call, row)));
    }
}
