package dev.sluice.internal.function.time;

import static dev.sluice.error.ErrorCode.INVALID_CAST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MINUTE_OF_HOUR;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.SECOND_OF_MINUTE;
import static java.time.temporal.ChronoField.YEAR;

import dev.sluice.internal.evaluate.Invocation;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.function.kernel.Micros;
import dev.sluice.internal.function.kernel.RowKernels;
import dev.sluice.internal.function.kernel.TemporalCasts;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.type.Type;
import dev.sluice.type.Type.Kind;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Dates, times and intervals as text: ISO 8601 with a space for the T, as PostgreSQL prints them. */
public final class TemporalText {
    private static final DateTimeFormatter READ_TIME = new DateTimeFormatterBuilder()
            .appendValue(HOUR_OF_DAY, 1, 2, SignStyle.NEVER)
            .appendLiteral(':')
            .appendValue(MINUTE_OF_HOUR, 2)
            .optionalStart()
            .appendLiteral(':')
            .appendValue(SECOND_OF_MINUTE, 2)
            .appendFraction(NANO_OF_SECOND, 0, 9, true)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private static final DateTimeFormatter READ_TIMESTAMP = new DateTimeFormatterBuilder()
            .appendValue(YEAR, 4, 9, SignStyle.NORMAL)
            .appendLiteral('-')
            .appendValue(MONTH_OF_YEAR, 1, 2, SignStyle.NEVER)
            .appendLiteral('-')
            .appendValue(DAY_OF_MONTH, 1, 2, SignStyle.NEVER)
            .optionalStart()
            .appendPattern("[' ']['T']")
            .append(READ_TIME)
            .appendPattern("[' '][XXXXX][XXXX][X][VV]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private static final DateTimeFormatter WRITE_DATE = new DateTimeFormatterBuilder()
            .appendValue(YEAR, 4, 9, SignStyle.NORMAL)
            .appendPattern("-MM-dd")
            .toFormatter(Locale.ROOT);

    private static final DateTimeFormatter WRITE_OFFSET =
            new DateTimeFormatterBuilder().appendOffset("+HH:mm:ss", "+00").toFormatter(Locale.ROOT);

    private TemporalText() {}

    /** The cast from or to VARCHAR; null if the other type is not temporal. */
    public static @Nullable Kernel between(Type from, Type to) {
        if (handles(from)) {
            return RowKernels.building((call, row, out) -> {
                try {
                    JavaValues.append(
                            out, format(call.argument(0), row, call.task().timeZone()));
                } catch (ArithmeticException e) {
                    throw call.overflow(row);
                }
            });
        }
        return !handles(to)
                ? null
                : RowKernels.forEach((call, row) -> {
                    if (!parse(
                            textAt(call, 0, row),
                            call.result(),
                            row,
                            call.task().timeZone())) {
                        call.refuse(INVALID_CAST, "is not a " + to, row);
                    }
                });
    }

    static String textAt(Invocation call, int argument, int row) {
        Register strings = call.argument(argument);
        return new String(Bytes.toArray(strings.longs()[row], strings.ints()[row]), UTF_8);
    }

    private static boolean handles(Type type) {
        return TemporalCasts.isPointInTime(type) || type.kind() == Kind.TIME || type.kind() == Kind.INTERVAL;
    }

    private static String format(Register values, int row, ZoneId zone) {
        long value = values.longs()[row];
        return switch (values.type().kind()) {
            case DATE -> WRITE_DATE.format(LocalDate.ofEpochDay(value));
            case TIME -> IntervalText.clock(value);
            case TIMESTAMP -> timestamp(value);
            case TIMESTAMP_TZ ->
                timestamp(Micros.toLocal(value, zone)) + WRITE_OFFSET.format(Micros.offsetAt(value, zone));
            default -> IntervalText.format(Micros.intervalAt(values, row));
        };
    }

    /** Sets one row from text; returns false if the text is no value of the register's type. */
    private static boolean parse(String text, Register values, int row, ZoneId zone) {
        try {
            if (values.type().kind() == Kind.INTERVAL) {
                Micros.setInterval(values, row, IntervalText.parse(text));
            } else {
                DateTimeFormatter form = values.type().kind() == Kind.TIME ? READ_TIME : READ_TIMESTAMP;
                values.longs()[row] = toValue(form.parse(text.strip()), values.type(), zone);
            }
            return true;
        } catch (DateTimeException | ArithmeticException e) {
            return false;
        }
    }

    /** A zone in the text counts only for an instant. Without a time of day it is midnight. */
    static long toValue(TemporalAccessor parsed, Type type, ZoneId zone) {
        LocalDate date = type.kind() == Kind.TIME ? LocalDate.EPOCH : LocalDate.from(parsed);
        if (type.kind() == Kind.DATE) {
            return Math.toIntExact(date.toEpochDay());
        }
        LocalTime time = Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
        ZoneId named = Objects.requireNonNullElse(parsed.query(TemporalQueries.zone()), zone);
        return TemporalCasts.fromLocal(type, Micros.of(date.atTime(time)), named);
    }

    private static String timestamp(long local) {
        return WRITE_DATE.format(Micros.toDateTime(local)) + " " + IntervalText.clock(Micros.timeOfDay(local));
    }
}
