package dev.sluice.formats.internal.parquet.metadata;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.table.FileContents;
import dev.sluice.type.RowType;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;

/** A file that its host divides by bytes. Only the row groups of a range that is asked for are checked. Immutable. */
public final class RangedFile {
    private final InputFile file;
    private final Footer footer;
    private final Schema schema;

    private RangedFile(InputFile file, Footer footer) {
        this.file = file;
        this.footer = footer;
        this.schema = ParquetFile.schema(file, footer);
    }

    public static CompletableFuture<RangedFile> read(InputFile file) {
        return Footer.read(file, Runnable::run).thenApply(footer -> new RangedFile(file, footer));
    }

    public RowType rowType() {
        return schema.rowType();
    }

    public Map<String, String> metadata() {
        Map<String, String> metadata = new LinkedHashMap<>();
        for (KeyValue entry : Objects.requireNonNullElse(footer.metadata().key_value_metadata, List.<KeyValue>of())) {
            if (entry.isSetValue()) {
                metadata.put(entry.key, entry.value);
            }
        }
        return Collections.unmodifiableMap(metadata);
    }

    public String storedType(String column) {
        if (!(schema.field(column) instanceof Field.Leaf leaf)) {
            return "GROUP";
        }
        return leaf.physical()
                + switch (leaf.conversion()) {
                    case NONE, INT96, DECIMAL_BYTES -> "";
                    case UNSIGNED, MILLIS, NANOS, FLOAT16, UUID, INTERVAL -> " " + leaf.conversion();
                };
    }

    /** The row groups whose midpoints are in a range, with just these columns. Throws if a codec of theirs is not read. */
    public FileContents part(Range range, RowType columns, UnaryOperator<String> storedName) {
        Schema wanted;
        try {
            wanted = schema.as(columns, storedName);
        } catch (SluiceException e) {
            throw e.in(file.name());
        }
        ParquetFile part = ParquetFile.of(file, footer, wanted, group -> holds(range, group));
        for (String name : columns.names()) {
            for (Field.Leaf leaf : wanted.field(name).leaves()) {
                part.groups().forEach(group -> group.checkCodec(file, leaf));
            }
        }
        return part;
    }

    /**
     * The midpoint is parquet-java's, even where a writer's offset of 0 for no dictionary misplaces it, so that the two
     * readers can share a file. One that a faulty footer puts outside the file counts as at its edge, so no rows are lost.
     */
    private boolean holds(Range range, RowGroup group) {
        if (group.columns.isEmpty() || !group.columns.stream().allMatch(ColumnChunk::isSetMeta_data)) {
            return range.offset() == 0 && range.length() > 0;
        }
        ColumnMetaData first = group.columns.get(0).meta_data;
        long start = first.isSetDictionary_page_offset()
                ? Math.min(first.dictionary_page_offset, first.data_page_offset)
                : first.data_page_offset;
        long size = group.isSetTotal_compressed_size()
                ? group.total_compressed_size
                : group.columns.stream()
                        .mapToLong(chunk -> chunk.meta_data.total_compressed_size)
                        .sum();
        long midpoint = Math.max(0, Math.min(start + size / 2, file.size() - 1));
        return midpoint >= range.offset() && midpoint - range.offset() < range.length();
    }
}
