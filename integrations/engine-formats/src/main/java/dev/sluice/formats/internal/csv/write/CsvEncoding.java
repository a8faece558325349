package dev.sluice.formats.internal.csv.write;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.UNSUPPORTED_TYPE;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.csv.ReadSettings;
import dev.sluice.formats.internal.csv.Words;
import dev.sluice.formats.internal.write.Encoder;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.util.List;

/**
 * How CSV is written.
 *
 * @param nullValues what a reader may take for null, unless it is quoted
 */
public record CsvEncoding(
        Charset charset,
        char delimiter,
        char quote,
        boolean header,
        String nullText,
        List<String> nullValues,
        char decimalSeparator,
        boolean escapeFormulas)
        implements Encoder.Factory {
    /** Writes what a reader with these settings reads back. */
    public static CsvEncoding of(ReadSettings settings, boolean escapeFormulas) {
        List<String> given = settings.nullValues();
        CsvEncoding encoding = new CsvEncoding(
                settings.charset(),
                requireNonNullElse(settings.delimiter(), ','),
                settings.quote(),
                requireNonNullElse(settings.header(), true),
                given == null || given.isEmpty() ? "" : given.get(0),
                requireNonNullElse(given, Words.NULLS),
                requireNonNullElse(settings.decimalSeparator(), '.'),
                escapeFormulas);
        if (!encoding.charset.canEncode()) {
            throw new SluiceException(INVALID_ARGUMENT, "the charset " + encoding.charset + " can only be read");
        }
        String marks = "\r\n" + encoding.delimiter + encoding.quote;
        if (encoding.nullText().chars().anyMatch(character -> marks.indexOf(character) >= 0)) {
            throw new SluiceException(
                    INVALID_ARGUMENT, "the first of nullValues must hold no delimiter, quote or line break");
        }
        return encoding;
    }

    @Override
    public void check(RowType type) {
        if (type.size() == 0) {
            throw new SluiceException(UNSUPPORTED_TYPE, "CSV cannot hold rows that have no columns");
        }
    }

    @Override
    public Encoder open(RowType type, OutputStream out, MemoryPool memory) {
        return new CsvEncoder(this, type, out);
    }
}
