package dev.sluice.sql.internal.optimize;

import static dev.sluice.sql.internal.algebra.Scalars.isCall;

import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.type.Interval;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Puts numbers and points in time on a line, roughly, so that a range's share of a column can be guessed. Times are in days. */
final class Positions {
    private static final double DAYS_PER_MONTH = 30.44;
    private static final double SECONDS_PER_DAY = 86_400;

    private Positions() {}

    /** NaN for a value that has no place. */
    static double ofValue(@Nullable Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        if (value instanceof LocalDate date) {
            return (double) date.toEpochDay();
        }
        if (value instanceof LocalDateTime time) {
            return time.toEpochSecond(ZoneOffset.UTC) / SECONDS_PER_DAY;
        }
        if (value instanceof Instant instant) {
            return instant.getEpochSecond() / SECONDS_PER_DAY;
        }
        return value instanceof Interval span
                ? span.months() * DAYS_PER_MONTH + span.days() + span.micros() / 1e6 / SECONDS_PER_DAY
                : Double.NaN;
    }

    /** NaN unless it is simple arithmetic on literals. */
    static double of(Scalar constant) {
        if (constant instanceof Scalar.Literal literal) {
            return ofValue(literal.value());
        }
        if (constant instanceof Scalar.Cast cast) {
            return cast.value() instanceof Scalar.Literal literal && literal.value() instanceof String text
                    ? ofDateText(text)
                    : of(cast.value());
        }
        boolean adds = isCall(constant, "plus");
        return adds || isCall(constant, "minus")
                ? of(constant.arguments().get(0))
                        + (adds ? 1 : -1) * of(constant.arguments().get(1))
                : Double.NaN;
    }

    private static double ofDateText(String text) {
        try {
            return ofValue(LocalDate.parse(text));
        } catch (DateTimeParseException e) {
            return Double.NaN;
        }
    }
}
