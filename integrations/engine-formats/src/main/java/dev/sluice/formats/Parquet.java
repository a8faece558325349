package dev.sluice.formats;

import dev.sluice.connector.Table;
import dev.sluice.formats.internal.parquet.metadata.ParquetFormat;
import dev.sluice.formats.internal.table.FileTable;
import java.nio.file.Path;

/** Parquet files. */
public final class Parquet {
    private Parquet() {}

    /** A table of a file, a folder or a glob, as {@link FileSet#of(Path)} takes them. */
    public static Table table(Path path) {
        return table(FileSet.of(path));
    }

    /** A table of some files, which may order their columns differently or lack some. */
    public static Table table(FileSet files) {
        return FileTable.of(new ParquetFormat(), files.listing());
    }
}
