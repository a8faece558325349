package dev.sluice.formats.internal.csv;

import static dev.sluice.error.ErrorCode.AMBIGUOUS_FILE;
import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static dev.sluice.error.ErrorCode.MALFORMED_FILE;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.table.ColumnNames;
import dev.sluice.type.RowType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the dialect, the title and the header in the first lines of a file. For one thread. */
final class LayoutFinder {
    private static final int HEAD_LENGTH = 1 << 16;
    private static final int HEAD_LINES = 30;
    private static final String MISREAD_UTF8_MARK = "\u00ef\u00bb\u00bf";
    private static final char SWAPPED_LINE_FEED = 0x0a00;
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)sep=([\\p{Punct}\\t ])(\\r|\\n|$)");

    private final ReadSettings settings;
    private final Head.Source source;
    private final Head head;
    private final List<HeadRow> rows;

    private LayoutFinder(ReadSettings settings, Head.Source source, Head head) {
        this.settings = settings;
        this.source = source;
        this.head = head;
        this.rows = head.rows();
    }

    /** It blocks, and leaves the window at the start of the file. */
    static Layout find(String fileName, TextWindow window, ReadSettings settings) {
        long skipped = settings.skipLines() == null ? 0 : settings.skipLines();
        String text = window.peek(HEAD_LENGTH);
        while (!window.ended() && text.length() < TextWindow.MAX_ROW && !hasRows(text, skipped, settings)) {
            text = window.peek(Math.min(4 * text.length(), TextWindow.MAX_ROW + 2));
        }
        refuseWrongCharset(fileName, text);
        Character delimiter = settings.delimiter();
        Matcher hint = SEPARATOR_LINE.matcher(text);
        if (hint.lookingAt() && hint.group(1).charAt(0) != settings.quote()) {
            delimiter = delimiter == null ? hint.group(1).charAt(0) : delimiter;
            skipped = Math.max(skipped, 1);
        }
        int start = Lines.skip(text, 0, skipped);
        if (start == text.length() && !window.ended()) {
            throw new SluiceException(
                            LIMIT_EXCEEDED, "skipLines passes over more than " + TextWindow.MAX_ROW + " characters")
                    .in(fileName);
        }
        Head.Source source = new Head.Source(fileName, text.substring(start), skipped + 1, window.ended());
        return new LayoutFinder(settings, source, Head.find(source, delimiter, settings)).layout(start);
    }

    /** Two mistakes that the decoder cannot see, since the bytes are valid. */
    private static void refuseWrongCharset(String fileName, String text) {
        boolean utf8 = text.startsWith(MISREAD_UTF8_MARK);
        if (utf8 || (text.indexOf('\n') < 0 && text.indexOf(SWAPPED_LINE_FEED) >= 0)) {
            String found = utf8 ? "UTF-8, by its byte-order mark" : "UTF-16 in the other byte order";
            throw new SluiceException(MALFORMED_FILE, "the file is " + found + ". Set charset")
                    .in(fileName + ", line 1");
        }
    }

    /** Whether there are enough lines to judge by, and a whole row among them. */
    private static boolean hasRows(String text, long skipped, ReadSettings settings) {
        return Lines.count(text, text.length()) > skipped + HEAD_LINES
                && new Dialect(',', settings.quote(), false).wholeRecords(text) > text.length() / 2;
    }

    private Layout layout(int start) {
        if (rows.isEmpty()) {
            if (head.failure() != null) {
                throw head.failure();
            }
            List<String> names =
                    settings.schema() == null ? List.of() : settings.schema().names();
            return new Layout(head.dialect(), names, start, Set.of());
        }
        if (rows.get(0).cells().stream().anyMatch(cell -> cell.indexOf('\0') >= 0)) {
            throw new SluiceException(MALFORMED_FILE, "the first row holds a zero byte. If this is CSV, set charset")
                    .in(source.place(rows.get(0).line()));
        }
        int first = settings.skipLines() == null ? firstOfTable() : 0;
        boolean header = settings.header() == null ? isHeader(first) : settings.header();
        int offset = header ? Lines.skip(source.text(), 0, rows.get(first).nextLine() - source.firstLine()) : 0;
        return new Layout(head.dialect(), names(first, header), start + offset, Set.of());
    }

    /** Rows that do not fit the table are dropped as a title only above a header that is beyond doubt. */
    private int firstOfTable() {
        int extent = rows.stream()
                .filter(row -> row.width() == head.width() || settings.padShortRows())
                .mapToInt(HeadRow::extent)
                .max()
                .orElseThrow();
        int first = 0;
        while (first < rows.size() && mayBeTitle(rows.get(first), extent)) {
            first++;
        }
        if (first == 0 || first == rows.size() || Boolean.FALSE.equals(settings.header()) || namesSchema(0)) {
            return 0;
        }
        RowRole role = RowRole.of(rows, first, settings);
        boolean setApart = rows.get(first).line() > rows.get(first - 1).nextLine();
        if (role == RowRole.HEADER
                || namesSchema(first)
                || (setApart && (role == RowRole.LIKELY_HEADER || role == RowRole.UNCLEAR))) {
            return first;
        }
        boolean fits = rows.get(0).width() >= extent || settings.padShortRows();
        if (fits && role == RowRole.DATA && !setApart) {
            return 0;
        }
        throw new SluiceException(
                        AMBIGUOUS_FILE,
                        "the first line fills " + rows.get(0).extent() + " cells and another " + extent
                                + ", so it may be a title or a part of the table. Set skipLines, or delimiter if the rows"
                                + " were split wrongly")
                .in(source.place(rows.get(0).line()));
    }

    private boolean mayBeTitle(HeadRow row, int extent) {
        if (settings.padShortRows()) {
            return row.extent() == 1 && extent > 1;
        }
        return row.width() < extent || 2 * row.extent() <= extent || (row.extent() > head.width() && head.width() > 1);
    }

    private boolean isHeader(int first) {
        if (namesSchema(first)) {
            return true;
        }
        RowRole role = RowRole.of(rows, first, settings);
        if (role == RowRole.UNCLEAR || (role == RowRole.LIKELY_HEADER && settings.schema() != null)) {
            throw SluiceException.withData(
                            AMBIGUOUS_FILE,
                            "the first row may name the columns or hold values. Set header. It starts",
                            Words.excerpt(String.join(
                                    String.valueOf(head.dialect().delimiter()),
                                    rows.get(first).cells())))
                    .in(source.place(rows.get(first).line()));
        }
        if (role != RowRole.DATA && settings.skipLines() == null && continuesHeader(first + 1)) {
            throw new SluiceException(
                            AMBIGUOUS_FILE,
                            "the row below the header has words above every column of values. If it is the real header, set"
                                    + " skipLines; if it holds units, skip it too and set schema; if it is data, set header")
                    .in(source.place(rows.get(first + 1).line()));
        }
        return role != RowRole.DATA;
    }

    /** Whether a row has no value, and a word that alone keeps its column from being one of values. */
    private boolean continuesHeader(int index) {
        if (index + 2 >= rows.size()) {
            return false;
        }
        boolean spoilsColumn = false;
        for (int column = 0; column < rows.get(index).width(); column++) {
            CellKind kind = CellKind.of(rows.get(index).cell(column), settings);
            if (kind.isValue()) {
                return false;
            }
            List<CellKind> below = RowRole.kindsBelow(rows, index, column, settings);
            spoilsColumn |= kind == CellKind.TEXT && below.size() > 1 && !below.contains(CellKind.TEXT);
        }
        return spoilsColumn;
    }

    private boolean namesSchema(int index) {
        RowType schema = settings.schema();
        HeadRow row = rows.get(index);
        return schema != null
                && new HashSet<>(row.cells().stream().map(String::strip).toList()).containsAll(schema.names());
    }

    private List<String> names(int first, boolean header) {
        HeadRow top = rows.get(first);
        int filled = rows.stream().skip(first).mapToInt(HeadRow::extent).max().orElseThrow();
        int width = !header && settings.padShortRows() ? filled : Math.min(top.width(), filled);
        RowType schema = settings.schema();
        if (schema == null || (header && namesSchema(first))) {
            List<String> names = IntStream.range(0, width)
                    .mapToObj(index -> header && !top.cell(index).isEmpty() ? top.cell(index) : "column" + (index + 1))
                    .toList();
            return ColumnNames.distinct(names, 2);
        }
        for (int index = 0; header && index < width; index++) {
            if (schema.contains(top.cell(index)) && schema.indexOf(top.cell(index)) != index) {
                throw new SluiceException(
                                AMBIGUOUS_FILE,
                                "the header has \"" + top.cell(index) + "\" in another place than the schema, and lacks"
                                        + " some of its names. Set schema to the file's names or order")
                        .in(source.place(top.line()));
            }
        }
        return schema.names();
    }
}
