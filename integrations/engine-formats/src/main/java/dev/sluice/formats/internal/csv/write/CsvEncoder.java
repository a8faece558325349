package dev.sluice.formats.internal.csv.write;

import static dev.sluice.error.ErrorCode.WRITE_FAILED;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.write.Encoder;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes rows as lines, some at each {@link #drain}, and flushes after each batch. For one thread at a time. */
final class CsvEncoder implements Encoder {
    private static final int CELLS_PER_STEP = 4096;
    private static final String FORMULA_STARTS = "=+-@\t\r";

    /** What a reader may take for a delimiter or a byte-order mark. */
    private static final String AMBIGUOUS = ",;\t|\uFEFF";

    private final CsvEncoding encoding;
    private final RowType type;
    private final CsvWriter lines;

    /** Null if the charset has every character. */
    private final @Nullable CharsetEncoder repertoire;

    private final String[] cells;
    private final boolean[] quoted;
    private boolean headerIsDue;
    private @Nullable Batch held;
    private int row;

    CsvEncoder(CsvEncoding encoding, RowType type, OutputStream out) {
        this.encoding = encoding;
        this.type = type;
        this.cells = new String[type.size()];
        this.quoted = new boolean[type.size()];
        this.headerIsDue = encoding.header();
        this.repertoire = encoding.charset().equals(StandardCharsets.UTF_8)
                ? null
                : encoding.charset().newEncoder();
        this.lines = CsvWriter.builder()
                .fieldSeparator(encoding.delimiter())
                .quoteCharacter(encoding.quote())
                .commentCharacter('\uFEFF') // It must differ from those two, and only makes a first cell quoted.
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(new Quoting())
                .build(new OutputStreamWriter(out, encoding.charset().newEncoder()));
    }

    @Override
    public void write(Batch batch) {
        held = batch.select(IntStream.range(0, batch.rowCount()).toArray());
        row = 0;
    }

    @Override
    public void finish() {
        // CSV has no end, and the header of a file without rows is left to drain.
    }

    @Override
    public boolean drain() throws IOException {
        try {
            if (headerIsDue) {
                headerIsDue = false;
                writeHeader();
            }
            for (int done = 0; held != null && row < held.rowCount(); done += cells.length) {
                if (done >= CELLS_PER_STEP) {
                    return true;
                }
                writeRow(held, row++);
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        close();
        lines.flush();
        return false;
    }

    @Override
    public void close() {
        if (held != null) {
            held.close();
            held = null;
        }
    }

    private void writeHeader() {
        for (int column = 0; column < cells.length; column++) {
            setText(column, type.name(column));
        }
        lines.writeRecord(cells);
    }

    private void writeRow(Batch batch, int index) {
        for (int column = 0; column < cells.length; column++) {
            Object value = batch.get(column, index);
            Type columnType = type.type(column);
            if (value == null) {
                cells[column] = encoding.nullText();
                quoted[column] = false;
            } else if (columnType.isNumeric()) {
                cells[column] = CellText.of(columnType, value).replace('.', encoding.decimalSeparator());
                quoted[column] = encoding.nullValues().contains(cells[column]);
            } else {
                setText(column, CellText.of(columnType, value));
            }
        }
        lines.writeRecord(cells);
    }

    private void setText(int column, String text) {
        if (repertoire != null && !repertoire.canEncode(text)) {
            throw SluiceException.withData(
                    WRITE_FAILED,
                    "column \"" + type.name(column) + "\" has text that the charset " + encoding.charset()
                            + " cannot hold",
                    text.substring(0, Math.min(text.length(), 100)));
        }
        boolean escaped = encoding.escapeFormulas() && !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0;
        cells[column] = escaped ? "'" + text : text;
        quoted[column] = escaped || mayBeMisread(text);
    }

    /** Besides what CSV itself makes {@link #lines} quote. */
    private boolean mayBeMisread(String text) {
        if (text.isEmpty() || text.charAt(0) <= ' ' || text.charAt(text.length() - 1) <= ' ') {
            return true;
        }
        for (int index = 0; index < AMBIGUOUS.length(); index++) {
            if (text.indexOf(AMBIGUOUS.charAt(index)) >= 0) {
                return true;
            }
        }
        return encoding.nullValues().contains(text);
    }

    /** FastCSV counts fields from 0. */
    private final class Quoting implements QuoteStrategy {
        @Override
        public boolean quoteEmpty(int line, int field) {
            return quoted[field];
        }

        @Override
        public boolean quoteValue(int line, int field, String value) {
            return quoted[field];
        }
    }
}
