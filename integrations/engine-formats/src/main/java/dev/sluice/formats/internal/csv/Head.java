package dev.sluice.formats.internal.csv;

import static dev.sluice.error.ErrorCode.AMBIGUOUS_FILE;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import dev.sluice.error.SluiceException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a file that are neither blank nor skipped, as one dialect reads them.
 *
 * @param failure what ended the rows early, if anything
 * @param width the most frequent one
 * @param agreeing how many rows have that width
 */
record Head(Dialect dialect, List<HeadRow> rows, @Nullable SluiceException failure, int width, long agreeing) {
    static final int MAX_COLUMNS = 10_000;

    private static final int ROWS = 200;
    private static final String DELIMITERS = ",;\t|";

    /** Reads {@code text} in the dialect that makes the most regular table of it. */
    static Head find(Source source, @Nullable Character delimiter, ReadSettings settings) {
        if (delimiter != null) {
            return read(source, delimiter, settings);
        }
        List<Head> heads = DELIMITERS
                .chars()
                .filter(candidate -> candidate != settings.quote())
                .mapToObj(candidate -> read(source, (char) candidate, settings))
                .toList();
        Comparator<Head> merit = Comparator.comparingLong(Head::agreeing)
                .thenComparingDouble(head -> head.shareOfValues(settings))
                .thenComparingInt(Head::width);
        List<Head> tables = heads.stream()
                .filter(head -> head.width > 1)
                .sorted(merit.reversed())
                .toList();
        if (tables.size() > 1 && merit.compare(tables.get(0), tables.get(1)) == 0) {
            throw new SluiceException(
                            AMBIGUOUS_FILE,
                            "both '" + tables.get(0).dialect.delimiter() + "' and '"
                                    + tables.get(1).dialect.delimiter() + "' may stand between cells. Set delimiter")
                    .in(source.place(tables.get(0).rows.get(0).line()));
        }
        if (!tables.isEmpty()) {
            return tables.get(0);
        }
        return heads.stream()
                .filter(head -> head.rows.isEmpty()
                        ? head.isTooWide()
                        : head.rows.get(0).width() > 1)
                .findFirst()
                .orElse(heads.get(0));
    }

    /** Text from {@code firstLine} on, which is {@code whole} if it is all the rest of the file. */
    record Source(String fileName, String text, long firstLine, boolean whole) {
        String place(long line) {
            return fileName + ", line " + line;
        }
    }

    private static Head read(Source source, char delimiter, ReadSettings settings) {
        char quote = settings.quote();
        Head exact = read(source, new Dialect(delimiter, quote, false), settings);
        if (!source.text.contains(delimiter + " ") && !source.text.contains(quote + " ")) {
            return exact;
        }
        Head padded = read(source, new Dialect(delimiter, quote, true), settings);
        // A bad quote is no reason to read the spaces and quotes of a spaced file as text.
        boolean asGood = padded.agreeing == exact.agreeing || padded.failure != null;
        return padded.agreeing > exact.agreeing || (asGood && exact.isSpaced()) ? padded : exact;
    }

    private static Head read(Source source, Dialect dialect, ReadSettings settings) {
        String text = source.whole ? source.text : source.text.substring(0, dialect.wholeRecords(source.text));
        List<HeadRow> rows = new ArrayList<>();
        SluiceException failure = null;
        long line = source.firstLine;
        try {
            Iterator<List<String>> records = dialect.parse(text, new Handler());
            while (rows.size() < ROWS && records.hasNext()) {
                List<String> cells = records.next();
                int breaks = cells.stream()
                        .mapToInt(cell -> Lines.count(cell, cell.length()))
                        .sum();
                HeadRow row = new HeadRow(cells, line, line + breaks + 1);
                if (row.extent() > 0 && settings.skipRowsStartingWith().stream().noneMatch(cells.get(0)::startsWith)) {
                    rows.add(row);
                }
                line = row.nextLine();
            }
        } catch (CsvParseException e) {
            failure = (e.getCause() instanceof SluiceException known ? known : RowParser.badQuote(e))
                    .in(source.place(line));
        }
        if (rows.isEmpty() && failure == null && !source.whole) {
            failure = TextWindow.rowTooLong().in(source.place(line));
        }
        Map.Entry<Integer, Long> usual =
                rows.stream().collect(groupingBy(HeadRow::width, counting())).entrySet().stream()
                        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                        .orElse(Map.entry(0, 0L));
        return new Head(dialect, rows, failure, usual.getKey(), usual.getValue());
    }

    private boolean isTooWide() {
        return failure != null && failure.code() == LIMIT_EXCEEDED;
    }

    /** Whether a space follows every delimiter of the first full row. */
    private boolean isSpaced() {
        return width > 1
                && rows.stream()
                        .filter(row -> row.width() == width)
                        .limit(1)
                        .flatMap(row -> row.cells().stream().skip(1))
                        .allMatch(cell -> cell.startsWith(" "));
    }

    private double shareOfValues(ReadSettings settings) {
        return rows.stream()
                .flatMap(row -> row.cells().stream())
                .mapToInt(cell -> CellKind.of(cell.strip(), settings).isValue() ? 1 : 0)
                .average()
                .orElse(0);
    }

    private static final class Handler extends AbstractBaseCsvCallbackHandler<List<String>> {
        private List<String> cells = new ArrayList<>();

        @Override
        protected void handleBegin(long line) {
            cells = new ArrayList<>();
        }

        @Override
        protected void handleField(int index, char[] text, int from, int length, boolean quoted) {
            if (index == MAX_COLUMNS) {
                throw new SluiceException(LIMIT_EXCEEDED, "a row has more than " + MAX_COLUMNS + " cells");
            }
            cells.add(new String(text, from, length));
        }

        @Override
        protected List<String> buildRecord() {
            return cells;
        }
    }
}
