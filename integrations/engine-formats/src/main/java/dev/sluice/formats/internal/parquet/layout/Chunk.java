package dev.sluice.formats.internal.parquet.layout;

import dev.sluice.formats.internal.storage.Range;
import java.util.List;
import org.apache.parquet.format.CompressionCodec;

/** The pages to read of one leaf in one row group. The extents rise, and are known to lie within the file. */
public record Chunk(CompressionCodec codec, List<Extent> extents) {
    /** Whole pages that follow each other. The first data page among them starts at {@code firstRow} of the row group. */
    public record Extent(Range bytes, long firstRow) {}
}
