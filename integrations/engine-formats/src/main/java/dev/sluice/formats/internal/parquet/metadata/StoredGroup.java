package dev.sluice.formats.internal.parquet.metadata;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_FILE;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import java.util.List;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/**
 * A row group that has rows, as the footer tells of it. All its ranges lie within the file.
 *
 * @param ordinal its number in errors, from 0
 */
record StoredGroup(int ordinal, long rows, List<StoredChunk> chunks) {
    /**
     * One leaf's pages, and where their indexes are, if it has them.
     *
     * @param distinct the writer's count of values, unchecked; 0 if it gave none
     */
    record StoredChunk(
            CompressionCodec codec,
            Range bytes,
            Summary summary,
            long distinct,
            boolean allInDictionary,
            @Nullable Range columnIndex,
            @Nullable Range offsetIndex) {}

    StoredChunk chunk(Field.Leaf leaf) {
        return chunks.get(leaf.index());
    }

    boolean mayMatch(List<Condition> conditions) {
        return conditions.stream()
                .allMatch(
                        condition -> condition.mayMatch(chunk(condition.leaf()).summary()));
    }

    void checkCodec(InputFile file, Field.Leaf leaf) {
        CompressionCodec codec = chunk(leaf).codec();
        if (codec == CompressionCodec.LZO || codec == CompressionCodec.BROTLI) {
            throw new SluiceException(
                            UNSUPPORTED_FILE,
                            codec + " compression is not supported. Write the file with SNAPPY, ZSTD, GZIP or LZ4_RAW")
                    .in(place(file, leaf));
        }
    }

    String place(InputFile file, Field.Leaf leaf) {
        return place(file, ordinal, leaf);
    }

    static String place(InputFile file, int ordinal, Field.Leaf leaf) {
        return file.name() + ", row group " + ordinal + ", column \"" + leaf.path() + "\"";
    }
}
