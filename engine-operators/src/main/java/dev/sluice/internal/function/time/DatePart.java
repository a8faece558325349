package dev.sluice.internal.function.time;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.function.kernel.Micros;
import dev.sluice.internal.text.Names;
import dev.sluice.type.Interval;
import java.time.LocalDate;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The fields of a date or time, by PostgreSQL's names. Those up to {@link #MICROSECOND} are also units. */
enum DatePart {
    YEAR,
    QUARTER,
    MONTH,
    WEEK,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    MILLISECOND,
    MICROSECOND,
    DOW,
    ISODOW,
    DOY,
    ISOYEAR,
    EPOCH;

    /** 1970 began on a Thursday, three days into its week. */
    private static final int EPOCH_WEEKDAY = 3;

    /** Takes any case, and a plural. */
    static DatePart named(String name, boolean unit) {
        List<DatePart> known = Arrays.stream(values())
                .filter(part -> !unit || part.compareTo(MICROSECOND) <= 0)
                .toList();
        for (DatePart part : known) {
            if (name.equalsIgnoreCase(part.toString()) || name.equalsIgnoreCase(part + "s")) {
                return part;
            }
        }
        List<String> names = known.stream().map(DatePart::toString).toList();
        throw new SluiceException(INVALID_ARGUMENT, Names.notFound(unit ? "unit" : "field", name, names));
    }

    boolean isOfClock() {
        return compareTo(HOUR) >= 0 && compareTo(MICROSECOND) <= 0;
    }

    /** The whole field of a local day and time. Milliseconds and microseconds count from the start of the minute. */
    long of(long day, long time) {
        return switch (this) {
            case YEAR -> LocalDate.ofEpochDay(day).getYear();
            case QUARTER -> (MONTH.of(day, time) + 2) / 3;
            case MONTH -> LocalDate.ofEpochDay(day).getMonthValue();
            case WEEK -> LocalDate.ofEpochDay(day).get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case DAY -> LocalDate.ofEpochDay(day).getDayOfMonth();
            case HOUR -> time / Micros.PER_HOUR;
            case MINUTE -> time % Micros.PER_HOUR / Micros.PER_MINUTE;
            case SECOND, MILLISECOND, MICROSECOND -> time % Micros.PER_MINUTE / micros();
            case DOW -> ISODOW.of(day, time) % 7;
            case ISODOW -> Math.floorMod(day + EPOCH_WEEKDAY, 7) + 1L;
            case DOY -> LocalDate.ofEpochDay(day).getDayOfYear();
            case ISOYEAR -> LocalDate.ofEpochDay(day).get(IsoFields.WEEK_BASED_YEAR);
            case EPOCH -> day * (Micros.PER_DAY / Micros.PER_SECOND) + time / Micros.PER_SECOND;
        };
    }

    /** Whether {@link #of(Interval)} has an answer. */
    boolean isOfInterval() {
        return isOfClock() || this == YEAR || this == MONTH || this == DAY || this == EPOCH;
    }

    long of(Interval interval) {
        return switch (this) {
            case YEAR -> interval.months() / 12;
            case MONTH -> interval.months() % 12;
            case DAY -> interval.days();
            case EPOCH -> {
                long days = interval.months() % 12L * Intervals.DAYS_PER_MONTH + interval.days();
                // A year is 365.25 days.
                yield interval.months() / 12 * 31_557_600L + of(days, interval.micros());
            }
            default -> of(0, interval.micros());
        };
    }

    /** What {@link #of} leaves out of a time, as a fraction of this field. */
    double fraction(long time) {
        long unit = this == SECOND || this == EPOCH ? Micros.PER_SECOND : this == MILLISECOND ? 1_000 : 1;
        return (double) (time % unit) / unit;
    }

    /** How many of this unit have begun since a fixed moment. */
    long count(long local) {
        long day = Micros.toDays(local);
        return switch (this) {
            case YEAR, QUARTER, MONTH -> Math.floorDiv(YEAR.of(day, 0) * 12 + MONTH.of(day, 0) - 1, months());
            case WEEK -> Math.floorDiv(day + EPOCH_WEEKDAY, 7);
            default -> Math.floorDiv(local, micros());
        };
    }

    /** The start of the unit that a local time lies in. */
    long truncate(long local) {
        long count = count(local);
        return switch (this) {
            case YEAR, QUARTER, MONTH ->
                Micros.ofDays(LocalDate.of(0, 1, 1).plusMonths(count * months()).toEpochDay());
            case WEEK -> Micros.ofDays(count * 7 - EPOCH_WEEKDAY);
            default -> Math.multiplyExact(count, micros());
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private int months() {
        return this == YEAR ? 12 : this == QUARTER ? 3 : 1;
    }

    private long micros() {
        return switch (this) {
            case DAY -> Micros.PER_DAY;
            case HOUR -> Micros.PER_HOUR;
            case MINUTE -> Micros.PER_MINUTE;
            case SECOND -> Micros.PER_SECOND;
            case MILLISECOND -> 1_000;
            default -> 1;
        };
    }
}
