package dev.sluice.formats;

/** CSV and TSV files, plain or gzipped. */
public final class Csv {
    private Csv() {}
}
