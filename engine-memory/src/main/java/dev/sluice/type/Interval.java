package dev.sluice.type;

import static java.time.format.DateTimeFormatter.ISO_LOCAL_TIME;

import java.time.Duration;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * A span of time in three parts, because months and days vary in length. The engine compares intervals as if a month
 * had 30 days and a day 24 hours; {@link #equals} compares the parts. Immutable.
 */
public record Interval(int months, int days, long micros) {
    /** The parts that are not zero, each with its own sign: {@code 14 months -3 days 04:05:06.5}. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(" ");
        if (months != 0) {
            text.add(months + " months");
        }
        if (days != 0) {
            text.add(days + " days");
        }
        if (micros != 0 || text.length() == 0) {
            Duration time = Duration.of(micros, ChronoUnit.MICROS).abs();
            String fromMinutes =
                    ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(time)).substring("00".length());
            text.add(String.format(Locale.ROOT, "%s%02d%s", micros < 0 ? "-" : "", time.toHours(), fromMinutes));
        }
        return text.toString();
    }
}
