package dev.sluice.formats;

import dev.sluice.formats.internal.csv.write.CsvEncoding;

/** CSV and TSV files, plain or gzipped. */
public final class Csv {
    private Csv() {}

    /** UTF-8, with a header and commas. */
    public static OutputFormat format() {
        return format(CsvOptions.defaults());
    }

    /** Follows the options' charset, delimiter, quote, header, null values, decimal separator and escaping of formulas. */
    public static OutputFormat format(CsvOptions options) {
        return new OutputFormat(CsvEncoding.of(options.settings(), options.escapeFormulas()));
    }
}
