package dev.sluice.formats.internal.csv;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * Reads a number from characters, and answers questions about the last one while those characters hold. For one thread at
 * a time.
 */
final class NumberParser {
    private static final int LONG_DIGITS = 18;
    private static final int DOUBLE_DIGITS = 15;
    private static final int PHONE_DIGITS = 8;
    private static final int MAX_LENGTH = 400;
    private static final long MAX_EXACT_DOUBLE = 1L << 53;
    private static final double[] POWERS = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22
    };

    private char[] text = {};
    private int start;
    private int digitsEnd;
    private boolean negative;

    /** All the digits as one number, if there are at most {@link #LONG_DIGITS}. */
    private long digits;

    private int integerDigits;
    private int scale;
    private int exponent;
    private boolean hasPoint;
    private boolean hasExponent;
    private char groupMark;
    private long exact;

    /** Whether the cell is a number if {@code point}, a point or a comma, comes before its fraction. */
    boolean parse(char[] cell, int from, int to, char point) {
        return parseSigned(cell, from, to, point) || parseAccounting(cell, from, to, point);
    }

    /** Reads (1.50) and 1.50- as negative. Without a separator they are as likely a footnote or an open range. */
    private boolean parseAccounting(char[] cell, int from, int to, char point) {
        boolean bracketed = cell[from] == '(' && cell[to - 1] == ')';
        int first = bracketed ? from + 1 : from;
        if (!(bracketed || cell[to - 1] == '-') || !isDigit(cell[first])) {
            return false;
        }
        boolean parsed = parseSigned(cell, first, to - 1, point) && dependsOnSeparator();
        negative = true;
        return parsed;
    }

    private boolean parseSigned(char[] cell, int from, int to, char point) {
        text = cell;
        start = from;
        char first = cell[from];
        negative = first == '-' || first == '\u2212';
        digits = 0;
        groupMark = 0;
        scale = 0;
        exponent = 0;
        hasPoint = false;
        hasExponent = false;
        int firstDigit = negative || first == '+' ? from + 1 : from;
        int at = readDigits(firstDigit, to);
        integerDigits = at - firstDigit;
        if (at < to && cell[at] != point) {
            at = readGroups(at, to);
        }
        if (at < to && cell[at] == point) {
            int end = readDigits(at + 1, to);
            hasPoint = true;
            scale = end - at - 1;
            at = end;
        }
        digitsEnd = at;
        return integerDigits + scale > 0 && to - from <= MAX_LENGTH && (at == to || readExponent(at, to));
    }

    /** Whether the other decimal separator would give the cell another value, or none. */
    boolean dependsOnSeparator() {
        return hasPoint || groupMark == '.' || groupMark == ',';
    }

    boolean hasPoint() {
        return hasPoint;
    }

    boolean isGroupedBySpaces() {
        return groupMark == ' ';
    }

    /** Whether the number would lose what makes it an id or a phone number: a leading zero or plus. */
    boolean looksLikeId() {
        boolean plus = text[start] == '+';
        return (integerDigits > 1 && text[isDigit(text[start]) ? start : start + 1] == '0')
                || (plus && integerDigits >= PHONE_DIGITS && !hasPoint);
    }

    NumberShape shape() {
        boolean whole = !hasPoint && !hasExponent;
        return new NumberShape(
                integerDigits,
                scale,
                !whole,
                hasExponent,
                whole && integerDigits > LONG_DIGITS && !fitsLong(0),
                !fitsDouble());
    }

    /** False for a whole number that a DOUBLE would change. */
    boolean fitsDouble() {
        if (integerDigits <= DOUBLE_DIGITS || hasPoint || hasExponent) {
            return true;
        }
        double nearest = toDouble();
        return Double.isFinite(nearest) && new BigDecimal(nearest).compareTo(toDecimal()) == 0;
    }

    /** Whether the number times ten to the {@code wantedScale} is a long, which {@link #exactLong} then gives. */
    boolean fitsLong(int wantedScale) {
        if (!hasExponent && scale <= wantedScale && integerDigits + wantedScale <= LONG_DIGITS) {
            long value = scale == wantedScale ? digits : digits * (long) POWERS[wantedScale - scale];
            exact = negative ? -value : value;
            return true;
        }
        try {
            exact = toDecimal().movePointRight(wantedScale).longValueExact();
            return true;
        } catch (ArithmeticException e) {
            return false;
        }
    }

    long exactLong() {
        return exact;
    }

    /** The nearest double. */
    double toDouble() {
        int power = exponent - scale;
        double value;
        if (integerDigits + scale <= LONG_DIGITS && digits <= MAX_EXACT_DOUBLE && Math.abs(power) < POWERS.length) {
            // Both operands are exact, so the one rounding is the right one.
            value = power < 0 ? digits / POWERS[-power] : digits * POWERS[power];
        } else {
            value = Double.parseDouble(allDigits() + "e" + power);
        }
        return negative ? -value : value;
    }

    BigDecimal toDecimal() {
        BigDecimal value = new BigDecimal(allDigits()).scaleByPowerOfTen(exponent - scale);
        return negative ? value.negate() : value;
    }

    /** NaN or an infinity, if the cell names one. */
    static @Nullable Double named(char[] cell, int from, int to) {
        int name = cell[from] == '-' || cell[from] == '+' ? from + 1 : from;
        if (Words.is("inf", cell, name, to) || Words.is("infinity", cell, name, to)) {
            return cell[from] == '-' ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return Words.is("nan", cell, name, to) ? Double.NaN : null;
    }

    static double powerOfTen(int exponent) {
        return POWERS[exponent];
    }

    static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private String allDigits() {
        StringBuilder all = new StringBuilder(digitsEnd - start);
        for (int at = start; at < digitsEnd; at++) {
            if (isDigit(text[at])) {
                all.append(text[at]);
            }
        }
        return all.toString();
    }

    private int readDigits(int from, int to) {
        long value = digits;
        int at = from;
        for (; at < to && isDigit(text[at]); at++) {
            value = 10 * value + (text[at] - '0');
        }
        digits = value;
        return at;
    }

    /** Reads groups of three digits. It stops at a mark that starts none, which then makes the cell no number. */
    private int readGroups(int from, int to) {
        char mark = text[from];
        if (integerDigits == 0
                || integerDigits > 3
                || text[from - integerDigits] == '0'
                || ".,' \u00a0\u202f\u2019".indexOf(mark) < 0) {
            return from;
        }
        groupMark = mark;
        int at = from;
        while (at < to && text[at] == mark && readDigits(at + 1, to) == at + 4) {
            integerDigits += 3;
            at += 4;
        }
        return at;
    }

    private boolean readExponent(int from, int to) {
        if (text[from] != 'e' && text[from] != 'E') {
            return false;
        }
        int at = from + 1;
        boolean down = at < to && text[at] == '-';
        if (down || (at < to && text[at] == '+')) {
            at++;
        }
        if (at == to || to - at > 3) {
            return false;
        }
        for (; at < to && isDigit(text[at]); at++) {
            exponent = 10 * exponent + (text[at] - '0');
        }
        exponent = down ? -exponent : exponent;
        hasExponent = true;
        return at == to;
    }
}
