package dev.sluice.internal.function.kernel;

import static java.time.ZoneOffset.UTC;

import dev.sluice.internal.evaluate.Register;
import dev.sluice.type.Interval;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Times as registers hold them, in microseconds. What does not fit throws {@link ArithmeticException}. */
public final class Micros {
    public static final long PER_SECOND = 1_000_000;
    public static final long PER_MINUTE = 60 * PER_SECOND;
    public static final long PER_HOUR = 60 * PER_MINUTE;
    public static final long PER_DAY = 24 * PER_HOUR;

    private static final int NANOS_EACH = 1_000;

    private Micros() {}

    public static long ofDays(long days) {
        return Math.multiplyExact(days, PER_DAY);
    }

    public static long toDays(long micros) {
        return Math.floorDiv(micros, PER_DAY);
    }

    public static long timeOfDay(long micros) {
        return Math.floorMod(micros, PER_DAY);
    }

    /** Rounds to the nearest microsecond. */
    public static long of(LocalDateTime time) {
        Instant instant = time.toInstant(UTC);
        return Math.addExact(
                Math.multiplyExact(instant.getEpochSecond(), PER_SECOND),
                (instant.getNano() + NANOS_EACH / 2) / NANOS_EACH);
    }

    /** The nearest whole number. */
    public static long nearest(double micros) {
        if (!(Math.abs(micros) < 0x1p63)) {
            throw new ArithmeticException("out of range");
        }
        return (long) Math.rint(micros);
    }

    public static LocalDateTime toDateTime(long micros) {
        return LocalDateTime.ofEpochSecond(
                Math.floorDiv(micros, PER_SECOND), (int) Math.floorMod(micros, PER_SECOND) * NANOS_EACH, UTC);
    }

    public static ZoneOffset offsetAt(long instant, ZoneId zone) {
        return zone.getRules().getOffset(Instant.ofEpochSecond(Math.floorDiv(instant, PER_SECOND)));
    }

    /** What the clocks of a zone show at an instant. */
    public static long toLocal(long instant, ZoneId zone) {
        return Math.addExact(instant, offsetAt(instant, zone).getTotalSeconds() * PER_SECOND);
    }

    /** When the clocks of a zone show a time: the later moment if they show it twice, and after the gap if never. */
    public static long toInstant(long local, ZoneId zone) {
        long seconds = toDateTime(local).atZone(zone).withLaterOffsetAtOverlap().toEpochSecond();
        return Math.addExact(Math.multiplyExact(seconds, PER_SECOND), Math.floorMod(local, PER_SECOND));
    }

    public static Interval intervalAt(Register intervals, int row) {
        long low = intervals.longs()[row];
        return new Interval((int) low, (int) (low >> Integer.SIZE), intervals.highAt(row));
    }

    public static void setInterval(Register intervals, int row, Interval value) {
        intervals.widen()[row] = value.micros();
        intervals.longs()[row] = ((long) value.days() << Integer.SIZE) | Integer.toUnsignedLong(value.months());
    }
}
