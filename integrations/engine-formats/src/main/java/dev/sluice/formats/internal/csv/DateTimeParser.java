package dev.sluice.formats.internal.csv;

import dev.sluice.type.Type;
import java.nio.CharBuffer;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a date, a time or both from characters, and holds the last one. For one thread at a time. */
final class DateTimeParser {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    private static final int MAX_YEAR = 9999;
    private static final List<String> MONTHS = Arrays.stream(Month.values())
            .map(month -> month.name().toLowerCase(Locale.ROOT))
            .toList();

    private final @Nullable DateTimeFormatter dateFormat;
    private char[] text = {};
    private int at;
    private int end;
    private long days;
    private long microsOfDay;
    private int offsetSeconds;
    private boolean dependsOnOrder;

    DateTimeParser(@Nullable DateTimeFormatter dateFormat) {
        this.dateFormat = dateFormat;
    }

    /** DATE, TIME, TIMESTAMP or TIMESTAMP_TZ, or null if the cell is none of them. */
    @Nullable
    Type parse(char[] cell, int from, int to, boolean dayFirst) {
        text = cell;
        at = from;
        end = to;
        days = 0;
        microsOfDay = 0;
        offsetSeconds = 0;
        dependsOnOrder = false;
        if (!(dateFormat != null && readFormattedDate(dateFormat)) && !readDate(dayFirst)) {
            at = from;
            return readTime() && at == end ? Type.TIME : null;
        }
        if (at == end) {
            return Type.DATE;
        }
        skip(',');
        if (!(skip('T') || skip(' ')) || !readTime()) {
            return null;
        }
        if (at == end) {
            return Type.TIMESTAMP;
        }
        return readOffset() && at == end ? Type.TIMESTAMP_TZ : null;
    }

    /** Whether the other order of day and month would give the cell another value, or none. */
    boolean dependsOnOrder() {
        return dependsOnOrder;
    }

    long days() {
        return days;
    }

    /** Since midnight for a time, and else since 1970, less any offset. */
    long micros() {
        return days * MICROS_PER_DAY + microsOfDay - offsetSeconds * MICROS_PER_SECOND;
    }

    private boolean readFormattedDate(DateTimeFormatter format) {
        CharBuffer cell = CharBuffer.wrap(text, at, end - at);
        ParsePosition position = new ParsePosition(0);
        // Most cells of other columns stop here, without the cost of an exception.
        if (format.parseUnresolved(cell, new ParsePosition(0)) == null) {
            return false;
        }
        try {
            LocalDate date = LocalDate.from(format.parse(cell, position));
            if (!setDate(date.getYear(), date.getMonthValue(), date.getDayOfMonth())) {
                return false;
            }
            at += position.getIndex();
            return true;
        } catch (DateTimeException e) {
            return false;
        }
    }

    private boolean readDate(boolean dayFirst) {
        int from = at;
        int first = number(1, 4);
        if (first < 0) {
            return readDateFromMonthName();
        }
        boolean yearFirst = at - from == 4;
        char mark = at < end ? text[at++] : 0;
        if (mark != '-' && mark != '/' && mark != '.' && mark != ' ') {
            return false;
        }
        int second = mark == ' ' ? -1 : number(1, 2);
        boolean named = second < 0;
        if (named) {
            second = monthName();
        }
        if (!skip(mark)) {
            return false;
        }
        if (yearFirst) {
            return setDate(first, second, number(1, 2));
        }
        // Nobody writes 12.31.2024.
        dependsOnOrder = !named && mark != '.' && first != second;
        return (dayFirst || !dependsOnOrder)
                ? setDate(number(4, 4), second, first)
                : setDate(number(4, 4), first, second);
    }

    private boolean readDateFromMonthName() {
        int month = monthName();
        skip('.');
        int day = skip(' ') ? number(1, 2) : -1;
        skip(',');
        return skip(' ') && setDate(number(4, 4), month, day);
    }

    private boolean setDate(int year, int month, int day) {
        if (year < 0 || year > MAX_YEAR || month < 1 || month > 12 || day < 1) {
            return false;
        }
        if (day > 28 && day > Month.of(month).length(Year.isLeap(year))) {
            return false;
        }
        days = LocalDate.of(year, month, day).toEpochDay();
        return true;
    }

    private boolean readTime() {
        int hour = number(1, 2);
        int minute = skip(':') ? number(2, 2) : -1;
        int second = 0;
        long micros = 0;
        if (skip(':')) {
            second = number(2, 2);
            if (skip('.') || skip(',')) {
                micros = fraction();
            }
        }
        boolean afternoon = skipWord(" pm") || skipWord("pm");
        if (afternoon || skipWord(" am") || skipWord("am")) {
            hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (afternoon ? 12 : 0);
        }
        microsOfDay = ((hour * 60L + minute) * 60 + second) * MICROS_PER_SECOND + micros;
        return hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60 && micros >= 0;
    }

    /** Microseconds, rounded down, or -1. */
    private long fraction() {
        int from = at;
        long nanos = number(1, 9);
        for (int digits = at - from; digits < 9; digits++) {
            nanos *= 10;
        }
        return nanos < 0 ? -1 : nanos / 1000;
    }

    private boolean readOffset() {
        skip(' ');
        if (skipWord("z") || skipWord("utc") || skipWord("gmt")) {
            return true;
        }
        boolean west = skip('-');
        int hours = west || skip('+') ? number(2, 2) : -1;
        int minutes = skip(':') || at < end ? number(2, 2) : 0;
        offsetSeconds = (west ? -60 : 60) * (60 * hours + minutes);
        return hours >= 0 && hours <= 18 && minutes >= 0 && minutes < 60;
    }

    /** The month whose English name, or three letters or more of it, comes next, or -1. */
    private int monthName() {
        int from = at;
        while (at < end && Character.isLetter(text[at])) {
            at++;
        }
        for (int month = 0; month < MONTHS.size() && at - from >= 3; month++) {
            if (Words.starts(MONTHS.get(month), text, from, at)) {
                return month + 1;
            }
        }
        return -1;
    }

    /** The number of so many digits that comes next, or -1. */
    private int number(int fewest, int most) {
        int from = at;
        int limit = Math.min(end, from + most);
        int next = from;
        int value = 0;
        for (; next < limit && NumberParser.isDigit(text[next]); next++) {
            value = 10 * value + (text[next] - '0');
        }
        at = next;
        return next - from < fewest ? -1 : value;
    }

    private boolean skip(char expected) {
        boolean found = at < end && text[at] == expected;
        at += found ? 1 : 0;
        return found;
    }

    private boolean skipWord(String word) {
        boolean found = Words.is(word, text, at, Math.min(end, at + word.length()));
        at += found ? word.length() : 0;
        return found;
    }
}
