package dev.sluice.formats;

import dev.sluice.connector.Table;
import dev.sluice.formats.internal.csv.CsvFormat;
import dev.sluice.formats.internal.csv.write.CsvEncoding;
import dev.sluice.formats.internal.table.FileTable;
import java.nio.file.Path;

/** CSV and TSV files, plain or gzipped. */
public final class Csv {
    private Csv() {}

    /** A table of the files that {@link FileSet#of(Path)} finds. This waits while it samples each to infer the columns. */
    public static Table table(Path path) {
        return table(path, CsvOptions.defaults());
    }

    public static Table table(Path path, CsvOptions options) {
        return table(FileSet.of(path), options);
    }

    public static Table table(FileSet files) {
        return table(files, CsvOptions.defaults());
    }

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
