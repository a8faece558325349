package dev.sluice.internal.function.time;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.INVALID_CAST;
import static dev.sluice.internal.function.kernel.RowKernels.doubleAt;
import static dev.sluice.internal.function.kernel.RowKernels.longAt;
import static dev.sluice.internal.function.kernel.RowKernels.ofLongs;
import static dev.sluice.internal.function.time.TemporalText.textAt;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.DATE;
import static dev.sluice.type.Type.DOUBLE;
import static dev.sluice.type.Type.INTERVAL;
import static dev.sluice.type.Type.TIME;
import static dev.sluice.type.Type.TIMESTAMP;
import static dev.sluice.type.Type.TIMESTAMP_TZ;
import static dev.sluice.type.Type.VARCHAR;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.internal.function.kernel.Micros;
import dev.sluice.internal.function.kernel.RowKernels;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.type.Interval;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The catalog of functions of dates and times. */
public final class TimeFunctions {
    private TimeFunctions() {}

    public static Family family() {
        Family family = new Family("Dates and times");
        addFields(family);
        return family.add(
                        "date_part(field string literal, t temporal)",
                        "DOUBLE",
                        "Any field above, or `millisecond`, `microsecond` or `epoch`, with its fraction.",
                        DateParts::datePart)
                .alias("extract", "date_part")
                .add(
                        "date_trunc(unit string literal, t DATE or timestamp)",
                        "timestamp",
                        "The start of the year, quarter, month, week, day, hour, minute, second or millisecond.",
                        DateParts::truncate)
                .add(
                        "date_diff(unit string literal, start, end)",
                        "BIGINT",
                        "How many of those units begin after `start` and by `end`.",
                        DateParts::difference)
                .add(
                        "date_bin(stride, t, origin)",
                        List.of(INTERVAL, TIMESTAMP, TIMESTAMP),
                        TIMESTAMP,
                        "The start of the bucket; `stride` has no months.",
                        ofLongs(TimeFunctions::bin))
                .add(
                        "date_bin(stride, t, origin)",
                        List.of(INTERVAL, TIMESTAMP_TZ, TIMESTAMP_TZ),
                        TIMESTAMP_TZ,
                        "The same.",
                        ofLongs(TimeFunctions::bin))
                .add(
                        "last_day(date)",
                        List.of(DATE),
                        DATE,
                        "The last day of the month.",
                        ofLongs(TimeFunctions::lastDay))
                .add(
                        "make_date(year, month, day)",
                        List.of(BIGINT, BIGINT, BIGINT),
                        DATE,
                        "A date.",
                        ofLongs(TimeFunctions::makeDate))
                .add(
                        "make_time(hour, minute, second)",
                        List.of(BIGINT, BIGINT, DOUBLE),
                        TIME,
                        "A time.",
                        ofLongs((call, row) -> makeTime(call, 0, row)))
                .add(
                        "make_timestamp(year, month, day, hour, minute, second)",
                        List.of(BIGINT, BIGINT, BIGINT, BIGINT, BIGINT, DOUBLE),
                        TIMESTAMP,
                        "A timestamp.",
                        ofLongs((call, row) ->
                                Math.addExact(Micros.ofDays(makeDate(call, row)), makeTime(call, 3, row))))
                .add(
                        "to_timestamp(seconds)",
                        List.of(DOUBLE),
                        TIMESTAMP_TZ,
                        "The instant so long after 1970 began.",
                        ofLongs((call, row) -> Micros.nearest(doubleAt(call, 0, row) * Micros.PER_SECOND)))
                .add(
                        "at_time_zone(t, zone)",
                        List.of(TIMESTAMP, VARCHAR),
                        TIMESTAMP_TZ,
                        "When the zone's clocks show `t`.",
                        ofLongs((call, row) ->
                                Micros.toInstant(longAt(call, 0, row), second(call, row, ZoneId.class, ZoneId::of))))
                .add(
                        "at_time_zone(t, zone)",
                        List.of(TIMESTAMP_TZ, VARCHAR),
                        TIMESTAMP,
                        "What the zone's clocks show at `t`.",
                        ofLongs((call, row) ->
                                Micros.toLocal(longAt(call, 0, row), second(call, row, ZoneId.class, ZoneId::of))))
                .add(
                        "format_timestamp(t, pattern)",
                        List.of(TIMESTAMP, VARCHAR),
                        VARCHAR,
                        "Text, by a `DateTimeFormatter` pattern, in English.",
                        RowKernels.building(TimeFunctions::format))
                .add(
                        "parse_timestamp(text, pattern)",
                        List.of(VARCHAR, VARCHAR),
                        TIMESTAMP,
                        "The reverse.",
                        ofLongs(TimeFunctions::parse));
    }

    private static void addFields(Family family) {
        addField(family, DatePart.YEAR, "The year; the one before 1 is 0.");
        addField(family, DatePart.QUARTER, "1 to 4.");
        addField(family, DatePart.MONTH, "1 to 12.");
        addField(family, DatePart.WEEK, "The ISO week, 1 to 53.");
        addField(family, DatePart.DAY, "The day of the month.");
        addField(family, DatePart.HOUR, "0 to 23.");
        addField(family, DatePart.MINUTE, "0 to 59.");
        addField(family, DatePart.SECOND, "0 to 59.");
        addField(family, DatePart.DOW, "The day of the week, from 0 for Sunday.");
        addField(family, DatePart.ISODOW, "The day of the week, from 1 for Monday.");
        addField(family, DatePart.DOY, "The day of the year, from 1.");
        addField(family, DatePart.ISOYEAR, "The year that the ISO week belongs to.");
    }

    private static void addField(Family family, DatePart part, String description) {
        family.add(part + "(t temporal)", "BIGINT", description, DateParts.field(part));
    }

    private static long bin(Invocation call, int row) {
        Interval stride = Micros.intervalAt(call.argument(0), row);
        long width = Math.addExact(Micros.ofDays(stride.days()), stride.micros());
        if (stride.months() != 0 || width <= 0) {
            throw call.failure(INVALID_ARGUMENT, "needs a positive stride without months", row);
        }
        long time = longAt(call, 1, row);
        return Math.subtractExact(time, Math.floorMod(Math.subtractExact(time, longAt(call, 2, row)), width));
    }

    private static long lastDay(Invocation call, int row) {
        LocalDate date = LocalDate.ofEpochDay(longAt(call, 0, row));
        return Math.toIntExact(date.with(TemporalAdjusters.lastDayOfMonth()).toEpochDay());
    }

    private static long makeDate(Invocation call, int row) {
        return Math.toIntExact(LocalDate.of(intAt(call, 0, row), intAt(call, 1, row), intAt(call, 2, row))
                .toEpochDay());
    }

    private static long makeTime(Invocation call, int first, int row) {
        long micros = Micros.nearest(doubleAt(call, first + 2, row) * Micros.PER_SECOND);
        if (micros < 0 || micros >= Micros.PER_MINUTE) {
            throw call.overflow(row);
        }
        return LocalTime.of(intAt(call, first, row), intAt(call, first + 1, row))
                                .toSecondOfDay()
                        * Micros.PER_SECOND
                + micros;
    }

    private static void format(Invocation call, int row, VectorBuilder out) {
        DateTimeFormatter pattern = second(call, row, DateTimeFormatter.class, TimeFunctions::pattern);
        try {
            JavaValues.append(out, pattern.format(Micros.toDateTime(longAt(call, 0, row))));
        } catch (DateTimeException e) {
            throw call.failure(INVALID_ARGUMENT, "has a pattern that a TIMESTAMP cannot fill", row);
        }
    }

    private static long parse(Invocation call, int row) {
        DateTimeFormatter pattern = second(call, row, DateTimeFormatter.class, TimeFunctions::pattern);
        try {
            return TemporalText.toValue(
                    pattern.parse(textAt(call, 0, row)), TIMESTAMP, call.task().timeZone());
        } catch (DateTimeException e) {
            throw call.failure(INVALID_CAST, "finds no timestamp of that pattern", row);
        }
    }

    /** Strict, so that February has no 30th; the default era lets {@code yyyy} work all the same. */
    private static DateTimeFormatter pattern(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().appendPattern(pattern);
        return (pattern.contains("y") ? builder.parseDefaulting(ChronoField.ERA, 1) : builder)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** The zone or pattern that the second argument names, which is read only once if it is constant. */
    private static <T> T second(Invocation call, int row, Class<T> kind, Function<String, T> reader) {
        try {
            return call.isConstant(1)
                    ? call.prepared(kind, () -> reader.apply(textAt(call, 1, row)))
                    : reader.apply(textAt(call, 1, row));
        } catch (DateTimeException | IllegalArgumentException e) {
            throw call.failure(INVALID_ARGUMENT, "cannot read its second argument", row);
        }
    }

    private static int intAt(Invocation call, int argument, int row) {
        return Math.toIntExact(longAt(call, argument, row));
    }
}
