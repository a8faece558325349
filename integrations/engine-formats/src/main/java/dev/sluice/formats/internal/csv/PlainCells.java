package dev.sluice.formats.internal.csv;

import java.time.LocalDate;
import java.util.stream.IntStream;

/**
 * Reads numbers and dates as programs write them, in one pass and with no state. What it misses goes to {@link NumberParser}
 * or {@link DateTimeParser}, which give the same value for all that it reads.
 */
final class PlainCells {
    static final long MISS = Long.MIN_VALUE;

    /** So few digits are exact in a double, as is any power of ten that they are divided by. */
    private static final int MAX_LENGTH = 15;

    private static final int FIRST_YEAR = 1900;
    private static final int YEARS = 200;
    private static final int[] MONTH_STARTS = IntStream.rangeClosed(0, 12 * YEARS)
            .map(month -> (int)
                    LocalDate.of(FIRST_YEAR + month / 12, month % 12 + 1, 1).toEpochDay())
            .toArray();

    private PlainCells() {}

    /** A whole number with no leading zero, or {@link #MISS}. */
    static long integer(char[] text, int from, int to) {
        int first = firstDigit(text, from, to);
        if (first < 0) {
            return MISS;
        }
        long value = 0;
        for (int at = first; at < to; at++) {
            char digit = (char) (text[at] - '0');
            if (digit > 9) {
                return MISS;
            }
            value = 10 * value + digit;
        }
        return first > from ? -value : value;
    }

    /** A number with at most one point and no leading zero, or NaN. */
    static double decimal(char[] text, int from, int to) {
        int first = firstDigit(text, from, to);
        if (first < 0) {
            return Double.NaN;
        }
        long digits = 0;
        int scale = -1;
        for (int at = first; at < to; at++) {
            char digit = (char) (text[at] - '0');
            if (digit <= 9) {
                digits = 10 * digits + digit;
            } else if (text[at] == '.' && scale < 0 && at > first) {
                scale = to - at - 1;
            } else {
                return Double.NaN;
            }
        }
        double value = digits / NumberParser.powerOfTen(Math.max(scale, 0));
        return first > from ? -value : value;
    }

    /** The days since 1970 of a date such as 2024-01-31, or {@link #MISS}. */
    static long date(char[] text, int from, int to) {
        if (to - from != 10 || text[from + 4] != '-' || text[from + 7] != '-') {
            return MISS;
        }
        int year = 100 * pair(text, from) + pair(text, from + 2) - FIRST_YEAR;
        int month = pair(text, from + 5) - 1;
        int day = pair(text, from + 8) - 1;
        if ((year | month | day) < 0 || year >= YEARS || month >= 12) {
            return MISS;
        }
        int days = MONTH_STARTS[12 * year + month] + day;
        return days < MONTH_STARTS[12 * year + month + 1] ? days : MISS;
    }

    /** Where the digits start, or -1 if the cell is empty or long, or has a leading zero. */
    private static int firstDigit(char[] text, int from, int to) {
        int first = from < to && text[from] == '-' ? from + 1 : from;
        if (first == to || to - first > MAX_LENGTH) {
            return -1;
        }
        return text[first] == '0' && first + 1 < to && text[first + 1] != '.' ? -1 : first;
    }

    /** Two digits, or a number so far below zero that no part of a date is made valid by it. */
    private static int pair(char[] text, int at) {
        char tens = (char) (text[at] - '0');
        char ones = (char) (text[at + 1] - '0');
        return tens > 9 || ones > 9 ? -100_000 : 10 * tens + ones;
    }
}
