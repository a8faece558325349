package dev.sluice.formats.internal.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.StringReader;
import java.util.Iterator;

/**
 * The syntax of one file.
 *
 * @param padded whether spaces stand around the cells, outside their quotes, and are no part of them
 */
record Dialect(char delimiter, char quote, boolean padded) {
    /** Comments are off, but FastCSV wants a character for them that is neither delimiter nor quote. */
    private static final char NO_COMMENT = '\uffff';

    /** Every record, blank lines too. The iterator holds nothing that needs closing. */
    <T> Iterator<T> parse(String text, CsvCallbackHandler<T> handler) {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter(quote)
                .commentCharacter(NO_COMMENT)
                .trimWhitespacesAroundQuotes(padded)
                .allowUnclosedQuote(false)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .build(handler, new StringReader(text))
                .iterator();
    }

    /**
     * The length of the whole records at the start of a text that goes on, or 0. It hops from quote to quote. Were it
     * ever to cut a quoted cell, {@link #parse} would refuse the unclosed quote, so no cut can cause a misread.
     */
    int wholeRecords(String text) {
        int end = 0;
        for (int from = 0; from >= 0; ) {
            int opening = text.indexOf(quote, from);
            while (opening >= 0 && !startsCell(text, opening)) {
                opening = text.indexOf(quote, opening + 1);
            }
            end = Math.max(end, Lines.lastEnd(text, from, opening < 0 ? text.length() : opening));
            from = opening < 0 ? -1 : afterClosingQuote(text, opening);
        }
        return end;
    }

    private boolean startsCell(String text, int at) {
        for (int before = at - 1; before >= 0; before--) {
            char c = text.charAt(before);
            if (c == delimiter || c == '\n' || c == '\r') {
                return true;
            }
            if (!padded || c > ' ') {
                return false;
            }
        }
        return true;
    }

    private int afterClosingQuote(String text, int opening) {
        int closing = text.indexOf(quote, opening + 1);
        while (closing >= 0 && closing + 1 < text.length() && text.charAt(closing + 1) == quote) {
            closing = text.indexOf(quote, closing + 2);
        }
        return closing < 0 ? -1 : closing + 1;
    }
}
