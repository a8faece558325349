package dev.sluice.formats;

import dev.sluice.connector.Table;
import dev.sluice.formats.internal.csv.CsvFormat;
import dev.sluice.formats.internal.csv.write.CsvEncoding;
import dev.sluice.formats.internal.table.FileTable;
import java.nio.file.Path;

/**
 * CSV and TSV files, plain or gzipped.
 *
 * <p>Thread-safe. Making a table reads a sample of each file on the caller's thread, and waits for that. A table is
 * thread-safe and holds nothing open, so keep it, and there is nothing to close.
 */
public final class Csv {
    private Csv() {}

    /** A table of the files that {@link FileSet#of(Path)} finds. Their dialect and columns are inferred. */
    public static Table table(Path path) {
        return table(path, CsvOptions.defaults());
    }

    /** As {@link #table(Path)}, inferring only what the options leave open. */
    public static Table table(Path path, CsvOptions options) {
        return table(FileSet.of(path), options);
    }

    /** A table of some files, whose dialect and columns are inferred. */
    public static Table table(FileSet files) {
        return table(files, CsvOptions.defaults());
    }

    /** As {@link #table(FileSet)}, inferring only what the options leave open. */
    public static Table table(FileSet files, CsvOptions options) {
        return FileTable.of(new CsvFormat(options.settings()), files.listing());
    }

    /** UTF-8, with a header and commas. */
    public static OutputFormat format() {
        return format(CsvOptions.defaults());
    }

    /** Follows the options' charset, delimiter, quote, header, null values, decimal separator and escaping of formulas. */
    public static OutputFormat format(CsvOptions options) {
        return new OutputFormat(CsvEncoding.of(options.settings(), options.escapeFormulas()));
    }
}
