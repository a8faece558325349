package dev.sluice.formats.internal.csv;

import java.util.List;

/** What a cell looks like by itself, which tells a header from a row and a delimiter from a decimal comma. */
enum CellKind {
    NULL,
    TEXT,
    BOOLEAN,
    /** Apart from other numbers, since years often name columns. */
    YEAR,
    NUMBER,
    DATE_OR_TIME;

    static CellKind of(String cell, ReadSettings settings) {
        List<String> nulls = settings.nullValues() == null ? Words.NULLS : settings.nullValues();
        char[] text = cell.toCharArray();
        if (cell.isEmpty() || nulls.contains(cell) || Words.isSpreadsheetError(text, 0, text.length)) {
            return NULL;
        }
        DateTimeParser dateTime = new DateTimeParser(settings.dateFormat());
        if (dateTime.parse(text, 0, text.length, true) != null || dateTime.parse(text, 0, text.length, false) != null) {
            return DATE_OR_TIME;
        }
        NumberParser number = new NumberParser();
        if (number.parse(text, 0, text.length, '.') || number.parse(text, 0, text.length, ',')) {
            boolean year = text.length == 4 && number.fitsLong(0) && Math.abs(number.exactLong() - 2000) <= 100;
            return year ? YEAR : NUMBER;
        }
        // "No" is left out: it names a column of numbers more often than it starts one of booleans.
        return Words.isTrue(text, 0, text.length) || Words.is("false", text, 0, text.length) ? BOOLEAN : TEXT;
    }

    boolean isValue() {
        return this != NULL && this != TEXT;
    }
}
