package dev.sluice.sql.internal.shell.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.batch.Batch;
import dev.sluice.type.RowType;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes rows in aligned columns. It holds one page of them at most: columns only ever widen, and a page that widens one
 * starts with the heading again. For one thread.
 */
final class TableWriter implements RowWriter {
    private static final int PAGE_ROWS = 1000;
    private static final int PAGE_CHARACTERS = 1 << 20;

    /** A longer cell sticks out, so that one document does not pad every row. */
    private static final int MAX_WIDTH = 200;

    /** Nothing stands after the last column, so its width only sets the length of the rule. */
    private static final int MAX_LAST_WIDTH = 80;

    private final RowType type;
    private final Writer out;
    private final String[] heading;
    private final int[] widths;
    private final List<String[]> page = new ArrayList<>();
    private long pageCharacters;
    private long rowCount;
    private boolean needsHeading = true;

    TableWriter(RowType type, OutputStream out) {
        this.type = type;
        this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
        this.heading = type.names().stream().map(TerminalText::harmless).toArray(String[]::new);
        this.widths = new int[type.size()];
        makeRoomFor(heading);
    }

    @Override
    public void write(Batch batch) throws IOException {
        for (int row = 0; row < batch.rowCount(); row++) {
            String[] cells = new String[type.size()];
            for (int column = 0; column < cells.length; column++) {
                cells[column] = TerminalText.harmless(ValueText.of(batch.get(column, row)));
                pageCharacters += cells[column].length() + 1;
            }
            makeRoomFor(cells);
            page.add(cells);
            if (page.size() == PAGE_ROWS || pageCharacters >= PAGE_CHARACTERS) {
                writePage();
            }
        }
        rowCount += batch.rowCount();
    }

    @Override
    public void finish() throws IOException {
        writePage();
        out.write(String.format(Locale.ROOT, "(%,d %s)\n", rowCount, rowCount == 1 ? "row" : "rows"));
        out.flush();
    }

    private void makeRoomFor(String[] cells) {
        for (int column = 0; column < cells.length; column++) {
            int width = Math.min(
                    column == cells.length - 1 ? MAX_LAST_WIDTH : MAX_WIDTH, TerminalText.width(cells[column]));
            if (width > widths[column]) {
                widths[column] = width;
                needsHeading = true;
            }
        }
    }

    private void writePage() throws IOException {
        if (needsHeading) {
            writeRow(heading);
            out.write(IntStream.of(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-", "", "\n")));
            needsHeading = false;
        }
        for (String[] cells : page) {
            writeRow(cells);
        }
        out.flush();
        page.clear();
        pageCharacters = 0;
    }

    private void writeRow(String[] cells) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int column = 0; column < cells.length; column++) {
            String padding = " ".repeat(Math.max(0, widths[column] - TerminalText.width(cells[column])));
            line.append(column == 0 ? "" : " | ");
            if (type.type(column).isNumeric()) {
                line.append(padding).append(cells[column]);
            } else {
                line.append(cells[column]).append(column == cells.length - 1 ? "" : padding);
            }
        }
        out.append(line).append('\n');
    }
}
