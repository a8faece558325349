package dev.sluice.internal.function.time;

import dev.sluice.internal.function.kernel.Micros;
import dev.sluice.type.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Intervals in PostgreSQL's notation: {@code 1 year 2 mons -3 days 04:05:06.5}. */
final class IntervalText {
    private static final Pattern PART = Pattern.compile("\\s*+(?:"
            + "(?<sign>[-+]?)(?<hours>\\d{1,10}):(?<minutes>[0-5]\\d)(?::(?<seconds>[0-5]\\d(?:\\.\\d{1,9})?))?"
            + "|(?<amount>[-+]?\\d{1,18}(?:\\.\\d{1,9})?)\\s*+(?<unit>[a-z]{1,20}?)s?\\b)\\s*+");

    private static final Map<String, Interval> UNITS = Map.ofEntries(
            Map.entry("year", new Interval(12, 0, 0)),
            Map.entry("month", new Interval(1, 0, 0)),
            Map.entry("mon", new Interval(1, 0, 0)),
            Map.entry("week", new Interval(0, 7, 0)),
            Map.entry("day", new Interval(0, 1, 0)),
            Map.entry("hour", new Interval(0, 0, Micros.PER_HOUR)),
            Map.entry("minute", new Interval(0, 0, Micros.PER_MINUTE)),
            Map.entry("min", new Interval(0, 0, Micros.PER_MINUTE)),
            Map.entry("second", new Interval(0, 0, Micros.PER_SECOND)),
            Map.entry("sec", new Interval(0, 0, Micros.PER_SECOND)),
            Map.entry("millisecond", new Interval(0, 0, 1_000)),
            Map.entry("microsecond", new Interval(0, 0, 1)));

    private IntervalText() {}

    /** Throws {@link DateTimeException} or {@link ArithmeticException} for text that is no interval. */
    static Interval parse(String text) {
        Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT));
        Interval total = Intervals.ZERO;
        do {
            if (!part.lookingAt()) {
                throw new DateTimeException("not an interval");
            }
            total = Intervals.plus(total, part.group("unit") != null ? amountOfUnit(part) : clockTime(part));
        } while (part.region(part.end(), part.regionEnd()).regionStart() < part.regionEnd());
        return total;
    }

    static String format(Interval interval) {
        StringJoiner text = new StringJoiner(" ");
        long[] amounts = {interval.months() / 12, interval.months() % 12, interval.days()};
        String[] units = {" year", " mon", " day"};
        boolean afterNegative = false;
        for (int i = 0; i < amounts.length; i++) {
            if (amounts[i] != 0) {
                text.add((afterNegative && amounts[i] > 0 ? "+" : "")
                        + amounts[i]
                        + units[i]
                        + (amounts[i] == 1 ? "" : "s"));
                afterNegative = amounts[i] < 0;
            }
        }
        if (interval.micros() != 0 || text.length() == 0) {
            text.add((interval.micros() < 0 ? "-" : afterNegative ? "+" : "") + clock(interval.micros()));
        }
        return text.toString();
    }

    /** Hours, minutes and seconds, without a sign, and with as much of a fraction as there is. */
    static String clock(long micros) {
        long seconds = Math.abs(micros / Micros.PER_SECOND);
        BigDecimal fraction = BigDecimal.valueOf(Math.abs(micros % Micros.PER_SECOND), 6);
        return twoDigits(seconds / 3600) + ":" + twoDigits(seconds / 60 % 60) + ":" + twoDigits(seconds % 60)
                + fraction.stripTrailingZeros().toPlainString().substring(1);
    }

    private static String twoDigits(long value) {
        return value < 10 ? "0" + value : Long.toString(value);
    }

    private static Interval amountOfUnit(Matcher part) {
        Interval unit = UNITS.get(part.group("unit"));
        if (unit == null) {
            throw new DateTimeException("not a unit");
        }
        return Intervals.scaled(unit, new BigDecimal(part.group("amount")), BigDecimal.ONE);
    }

    private static Interval clockTime(Matcher part) {
        long minutes = Long.parseLong(part.group("hours")) * 60 + Long.parseLong(part.group("minutes"));
        BigDecimal seconds = part.group("seconds") == null ? BigDecimal.ZERO : new BigDecimal(part.group("seconds"));
        long micros = seconds.add(BigDecimal.valueOf(minutes * 60))
                .setScale(6, RoundingMode.HALF_UP)
                .unscaledValue()
                .longValueExact();
        return new Interval(0, 0, part.group("sign").equals("-") ? -micros : micros);
    }
}
