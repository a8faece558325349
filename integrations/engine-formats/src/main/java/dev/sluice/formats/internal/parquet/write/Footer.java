package dev.sluice.formats.internal.parquet.write;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.function.LongConsumer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** What follows the row groups: all column indexes, all offset indexes and the metadata. For one thread at a time. */
final class Footer {
    static final byte[] MAGIC = "PAR1".getBytes(US_ASCII);

    /** In the form that readers parse before they trust the statistics of strings. */
    private static final String CREATED_BY = "sluice version 0.1.0 (build unknown)";

    /** The objects that describe one chunk, without its bounds and indexes. */
    private static final int CHUNK_BYTES = 768;

    /** {@code placed} is told where the bytes are written. */
    private record Index(BytesInput bytes, LongConsumer placed) {}

    private final FileSchema schema;
    private final List<RowGroup> groups = new ArrayList<>();
    private final Queue<Index> columnIndexes = new ArrayDeque<>();
    private final Queue<Index> offsetIndexes = new ArrayDeque<>();
    private long position = MAGIC.length;
    private long rows;
    private long heapBytes;

    Footer(FileSchema schema) {
        this.schema = schema;
    }

    long heapBytes() {
        return heapBytes;
    }

    void addRowGroup(long rowCount) {
        groups.add(new RowGroup(new ArrayList<>(), 0, rowCount).setFile_offset(position));
        rows += rowCount;
    }

    /** Adds the next chunk of the last row group. */
    void addChunk(ColumnMetaData metadata, @Nullable ColumnIndex bounds, OffsetIndex offsets) throws IOException {
        ColumnChunk chunk = new ColumnChunk(0).setMeta_data(metadata);
        RowGroup group = groups.get(groups.size() - 1);
        group.addToColumns(chunk);
        position += metadata.getTotal_compressed_size();
        group.setTotal_byte_size(group.getTotal_byte_size() + metadata.getTotal_uncompressed_size());
        group.setTotal_compressed_size(group.getTotal_compressed_size() + metadata.getTotal_compressed_size());

        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Util.writeOffsetIndex(offsets, bytes);
        chunk.setOffset_index_length(bytes.size());
        offsetIndexes.add(new Index(BytesInput.from(bytes.toByteArray()), chunk::setOffset_index_offset));
        if (bounds != null) {
            bytes.reset();
            Util.writeColumnIndex(bounds, bytes);
            chunk.setColumn_index_length(bytes.size());
            columnIndexes.add(new Index(BytesInput.from(bytes.toByteArray()), chunk::setColumn_index_offset));
        }
        // The chunk's bounds are among those of its pages.
        heapBytes += CHUNK_BYTES + chunk.getOffset_index_length() + 2L * chunk.getColumn_index_length();
    }

    /** Where the next chunk or index starts. */
    long position() {
        return position;
    }

    /** Writes one index or, after the last, the end of the file. Returns whether there is more. */
    boolean writeNext(OutputStream out) throws IOException {
        Index index = columnIndexes.isEmpty() ? offsetIndexes.poll() : columnIndexes.poll();
        if (index != null) {
            index.placed.accept(position);
            position += index.bytes.size();
            index.bytes.writeAllTo(out);
            return true;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Util.writeFileMetaData(
                new FileMetaData(1, schema.elements(), rows, groups)
                        .setCreated_by(CREATED_BY)
                        .setColumn_orders(Collections.nCopies(
                                schema.leaves().size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()))),
                bytes);
        bytes.write(ByteBuffer.allocate(Integer.BYTES)
                .order(LITTLE_ENDIAN)
                .putInt(bytes.size())
                .array());
        bytes.write(MAGIC);
        bytes.writeTo(out);
        return false;
    }
}
