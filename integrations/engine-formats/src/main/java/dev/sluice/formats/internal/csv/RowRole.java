package dev.sluice.formats.internal.csv;

import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What one of the first rows of a file is, to judge by its cells and those below. */
enum RowRole {
    /** Words, dates or successive years above other values. */
    HEADER,
    /** Words above words. */
    LIKELY_HEADER,
    DATA,
    UNCLEAR;

    /** Text that seldom names a column: an amount, a share, a phone number or an address. */
    private static final Pattern NO_NAME = Pattern.compile("[^\\p{L}\\d]*+\\d\\P{L}*+|[^@\\s]++@[^@\\s]++|https?://.*");

    private static final Pattern SMALL_NUMBER = Pattern.compile("\\d{1,4}");

    static RowRole of(List<HeadRow> rows, int index, ReadSettings settings) {
        HeadRow row = rows.get(index);
        boolean nameOverValues = false;
        boolean valueOverItsLike = false;
        boolean valueOverOthers = false;
        boolean mayBeData = false;
        for (int column = 0; column < row.width(); column++) {
            CellKind top = CellKind.of(row.cell(column), settings);
            List<CellKind> below = kindsBelow(rows, index, column, settings);
            boolean overValues = 2 * below.stream().filter(CellKind::isValue).count() > below.size();
            int alike = Collections.frequency(below, top);
            if (top == CellKind.NULL) {
                // The first column of a data frame, its index, has no name.
                mayBeData |= overValues && column > 0;
            } else if (top == CellKind.TEXT || (top == CellKind.DATE_OR_TIME && overValues && alike == 0)) {
                nameOverValues |= overValues;
                mayBeData |= NO_NAME.matcher(row.cell(column)).matches() && !below.isEmpty();
                mayBeData |= comesAgain(rows, index, column);
            } else if (below.isEmpty() || (top == CellKind.YEAR ? 2 * alike > below.size() : alike > 0)) {
                valueOverItsLike = true;
            } else {
                valueOverOthers = true;
            }
        }
        if (valueOverItsLike) {
            return nameOverValues || mayNumberColumns(rows, index) ? UNCLEAR : DATA;
        }
        if (nameOverValues || hasSuccessiveYears(row, settings)) {
            return HEADER;
        }
        return valueOverOthers || mayBeData ? UNCLEAR : LIKELY_HEADER;
    }

    /** Without the nulls. */
    static List<CellKind> kindsBelow(List<HeadRow> rows, int index, int column, ReadSettings settings) {
        return rows.stream()
                .skip(index + 1L)
                .map(row -> CellKind.of(row.cell(column), settings))
                .filter(kind -> kind != CellKind.NULL)
                .toList();
    }

    /** A letter or two may well be both a name and a value. */
    private static boolean comesAgain(List<HeadRow> rows, int index, int column) {
        String top = rows.get(index).cell(column);
        return top.length() > 2
                && rows.stream()
                        .skip(index + 1L)
                        .anyMatch(row -> row.cell(column).equals(top));
    }

    private static boolean hasSuccessiveYears(HeadRow row, ReadSettings settings) {
        return IntStream.range(1, row.width())
                .anyMatch(column ->
                        CellKind.of(row.cell(column), settings) == CellKind.YEAR && Math.abs(step(row, column)) == 1);
    }

    /** Whether the row starts like a data frame's {@code ,0}, or alone ends in even steps such as {@code 10,20,30}. */
    private static boolean mayNumberColumns(List<HeadRow> rows, int index) {
        HeadRow row = rows.get(index);
        return (row.cell(0).isEmpty() && row.cell(1).equals("0"))
                || (index + 1 < rows.size() && endsInSteps(row) && !endsInSteps(rows.get(index + 1)));
    }

    private static boolean endsInSteps(HeadRow row) {
        int last = row.extent() - 1;
        return last >= 2 && step(row, last) > 0 && step(row, last) == step(row, last - 1);
    }

    /** By how much a small whole number exceeds the one to its left, or 0 if either is none. */
    private static int step(HeadRow row, int column) {
        String left = row.cell(column - 1);
        String right = row.cell(column);
        return SMALL_NUMBER.matcher(left).matches()
                        && SMALL_NUMBER.matcher(right).matches()
                ? Integer.parseInt(right) - Integer.parseInt(left)
                : 0;
    }
}
