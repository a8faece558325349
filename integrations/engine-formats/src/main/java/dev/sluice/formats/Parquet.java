package dev.sluice.formats;

import dev.sluice.connector.Table;
import dev.sluice.formats.internal.parquet.metadata.ParquetFormat;
import dev.sluice.formats.internal.parquet.write.ParquetOutput;
import dev.sluice.formats.internal.table.FileTable;
import java.nio.file.Path;
import org.apache.parquet.format.CompressionCodec;

/**
 * Parquet files.
 *
 * <p>Thread-safe. Making a table reads each file's footer on the caller's thread, and waits for that. A table is
 * thread-safe and holds nothing open, so keep it, and there is nothing to close.
 */
public final class Parquet {
    private static final int ROW_GROUP_ROWS = 1 << 17;

    /** How the pages of a written file are compressed. */
    public enum Codec {
        UNCOMPRESSED,
        SNAPPY,
        GZIP,
        ZSTD,
        LZ4_RAW
    }

    private Parquet() {}

    /** A table of a file, a folder or a glob, as {@link FileSet#of(Path)} takes them. */
    public static Table table(Path path) {
        return table(FileSet.of(path));
    }

    /** A table of some files, which may order their columns differently or lack some. */
    public static Table table(FileSet files) {
        return FileTable.of(new ParquetFormat(), files.listing());
    }

    /** Parquet output, compressed with Snappy. */
    public static OutputFormat format() {
        return format(Codec.SNAPPY);
    }

    /** Parquet output in row groups of up to 131,072 rows. */
    public static OutputFormat format(Codec codec) {
        return format(codec, ROW_GROUP_ROWS);
    }

    /** Parquet output. A row group ends sooner if it takes an eighth of the memory limit, or 64 MiB. */
    public static OutputFormat format(Codec codec, int rowGroupRows) {
        return new OutputFormat(new ParquetOutput(CompressionCodec.valueOf(codec.name()), rowGroupRows));
    }
}
