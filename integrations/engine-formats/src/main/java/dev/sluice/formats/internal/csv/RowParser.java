package dev.sluice.formats.internal.csv;

import static dev.sluice.error.ErrorCode.MALFORMED_FILE;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import dev.sluice.error.SluiceException;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Passes the cells of a chunk's rows to their columns, skips blank rows, refuses ragged ones and gives every error its
 * place. For one thread at a time.
 */
final class RowParser {
    private static final char[] NOTHING = {};

    /** What takes the cells of one column. */
    interface Cells {
        /** The characters hold only during the call. A row that turns out to be blank is given again. */
        void set(int row, char[] text, int from, int to, boolean quoted);
    }

    private final String fileName;
    private final Layout layout;
    private final ReadSettings settings;
    private final @Nullable Cells[] columns;
    private final Handler handler;
    private Iterator<?> records = Collections.emptyIterator();
    private long firstLine;
    private int rows;
    private int cell;
    private long totals;
    private long lineOfFinalTotal;

    /** A column that is not wanted is null. */
    RowParser(String fileName, Layout layout, ReadSettings settings, @Nullable Cells[] columns) {
        this.fileName = fileName;
        this.layout = layout;
        this.settings = settings;
        this.columns = columns;
        this.handler = new Handler();
    }

    void start(String text, long line) {
        records = layout.dialect().parse(text, handler);
        firstLine = line;
    }

    /** Reads rows, numbered from 0, and returns how many. Fewer than {@code most} mean that the text has ended. */
    int read(int most) {
        rows = 0;
        try {
            while (rows < most && records.hasNext()) {
                records.next();
            }
            return rows;
        } catch (CsvParseException e) {
            throw (e.getCause() instanceof SluiceException known ? known : badQuote(e)).in(place());
        }
    }

    /** Where the current row starts. */
    long line() {
        return firstLine + handler.lineInText() - 1;
    }

    /** The line on which the current row starts, and the current cell. */
    String place() {
        String name = cell < columns.length ? " \"" + layout.names().get(cell) + "\"" : "";
        return fileName + ", line " + line() + ", column " + (cell + 1) + name;
    }

    /** The line of the last row read, if it is the only one that is called a total, or else 0. */
    long lineOfLoneTotal() {
        return totals == 1 ? lineOfFinalTotal : 0;
    }

    /** FastCSV wraps whatever is thrown while it parses. */
    static SluiceException badQuote(CsvParseException e) {
        if (e.getCause() instanceof Error error) {
            throw error;
        }
        if (e.getCause() instanceof RuntimeException other && !(other instanceof CsvParseException)) {
            throw other;
        }
        return new SluiceException(
                MALFORMED_FILE,
                "a quoted cell is never closed, or goes on after its closing quote. A quote within it must be doubled,"
                        + " not escaped by a backslash. If the file is right, set quote, delimiter or skipLines");
    }

    static boolean isBlank(char[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (!Words.isSpace(text[at])) {
                return false;
            }
        }
        return true;
    }

    private final class Handler extends AbstractBaseCsvCallbackHandler<Handler> {
        private final boolean skipsTotals = Boolean.TRUE.equals(settings.skipTotals());
        private final boolean skipsLines = !layout.totalsLines().isEmpty();
        private boolean blank;
        private boolean hasQuotes;
        private boolean total;
        private boolean skipped;

        long lineInText() {
            return getStartingLineNumber();
        }

        @Override
        protected void handleBegin(long line) {
            cell = 0;
            blank = true;
            hasQuotes = false;
            total = false;
            skipped = skipsLines && layout.totalsLines().contains(firstLine + line - 1);
        }

        @Override
        protected void handleField(int index, char[] text, int from, int length, boolean quoted) {
            int to = from + length;
            if (blank && !isBlank(text, from, to)) {
                blank = false;
                total = Words.isTotal(text, from, to);
                skipped |= (total && skipsTotals)
                        || (index == 0 && Words.startsWithAny(settings.skipRowsStartingWith(), text, from, to));
            }
            if (skipped) {
                return;
            }
            if (index < columns.length) {
                hasQuotes |= quoted;
                Cells column = columns[index];
                if (column != null) {
                    column.set(rows, text, from, to, quoted);
                }
            } else if (!isBlank(text, from, to)) {
                throw SluiceException.withData(
                        MALFORMED_FILE,
                        "a row has more than " + columns.length
                                + " cells. If the file is right, set delimiter, quote, skipLines, skipRowsStartingWith or"
                                + " schema. The extra cell",
                        Words.excerpt(text, from, to));
            }
            cell++;
        }

        @Override
        protected Handler buildRecord() {
            boolean complete = Math.max(cell, 1) >= columns.length;
            if (skipped || (blank && !(complete && (hasQuotes || settings.keepBlankRows())))) {
                return this;
            }
            if (!complete && !settings.padShortRows()) {
                throw new SluiceException(
                        MALFORMED_FILE,
                        "a row has " + cell + " of " + columns.length
                                + " cells. To read the others as null, set padShortRows; to leave out a comment or a"
                                + " footer, skipRowsStartingWith");
            }
            for (; cell < columns.length; cell++) {
                Cells column = columns[cell];
                if (column != null) {
                    column.set(rows, NOTHING, 0, 0, false);
                }
            }
            totals += total ? 1 : 0;
            lineOfFinalTotal = total ? line() : 0;
            rows++;
            return this;
        }
    }
}
