package dev.sluice.formats.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.statistics.geospatial.GeospatialStatistics;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;

/** The pages of one column in one row group of a {@link Sample}, with their statistics and indexes. */
final class SampleChunk implements PageWriter {
    final int group;
    final List<Page> pages = new ArrayList<>();
    final ColumnIndex columnIndex = new ColumnIndex().setBoundary_order(BoundaryOrder.UNORDERED);
    Consumer<OffsetIndex> offsetEdit = index -> {};

    private final ColumnDescriptor column;
    private final CompressionCodec codec;
    private final UnaryOperator<byte[]> compression;
    private final Statistics<?> total;
    private final ColumnChunk chunk = new ColumnChunk(0);
    private final OffsetIndex offsetIndex = new OffsetIndex(new ArrayList<>());
    private byte[] dictionary = {};
    private long values;

    static final class Page {
        final PageHeader header;
        final int rows;
        byte[] body;
        boolean ruined;

        Page(PageHeader header, byte[] body, int rows) {
            this.header = header;
            this.body = body;
            this.rows = rows;
        }

        /** Makes the page fail any query that reads so much as its header. */
        void ruin() {
            ruined = true;
        }

        byte[] bytes() {
            byte[] bytes = concat(Sample.serialize(header.setCompressed_page_size(body.length)), body);
            return ruined ? new byte[bytes.length] : bytes;
        }
    }

    SampleChunk(ColumnDescriptor column, int group, CompressionCodec codec, UnaryOperator<byte[]> compression) {
        this.column = column;
        this.group = group;
        this.codec = codec;
        this.compression = compression;
        this.total = Statistics.createStats(column.getPrimitiveType());
    }

    static Type physical(PrimitiveType type) {
        return Type.valueOf(type.getPrimitiveTypeName().name().replace("BINARY", "BYTE_ARRAY"));
    }

    static byte[] concat(byte[] first, byte[] second) {
        return ByteBuffer.allocate(first.length + second.length)
                .put(first)
                .put(second)
                .array();
    }

    void ruin() {
        pages.forEach(Page::ruin);
    }

    ColumnChunk writePages(ByteArrayOutputStream out) {
        long start = out.size();
        out.writeBytes(dictionary);
        long row = 0;
        for (Page page : pages) {
            byte[] bytes = page.bytes();
            offsetIndex.addToPage_locations(new PageLocation(out.size(), bytes.length, row));
            out.writeBytes(bytes);
            row += page.rows;
        }
        long size = out.size() - start;
        ColumnMetaData metadata = new ColumnMetaData(
                physical(column.getPrimitiveType()),
                List.of(),
                List.of(column.getPath()),
                codec,
                values,
                size,
                size,
                start + dictionary.length);
        if (dictionary.length > 0) {
            metadata.setDictionary_page_offset(start);
        }
        metadata.setStatistics(new org.apache.parquet.format.Statistics().setNull_count(total.getNumNulls()));
        if (total.hasNonNullValue()) {
            metadata.statistics.setMin_value(total.getMinBytes()).setMax_value(total.getMaxBytes());
        }
        return chunk.setMeta_data(metadata);
    }

    void writeIndexes(ByteArrayOutputStream out) {
        if (pages.isEmpty()) {
            return;
        }
        offsetEdit.accept(offsetIndex);
        byte[] statistics = Sample.serialize(columnIndex);
        byte[] offsets = Sample.serialize(offsetIndex);
        chunk.setColumn_index_offset(out.size()).setColumn_index_length(statistics.length);
        out.writeBytes(statistics);
        chunk.setOffset_index_offset(out.size()).setOffset_index_length(offsets.length);
        out.writeBytes(offsets);
    }

    @Override
    public void writeDictionaryPage(DictionaryPage page) throws IOException {
        byte[] plain = toArray(page.getBytes());
        PageHeader header = new PageHeader(PageType.DICTIONARY_PAGE, plain.length, 0)
                .setDictionary_page_header(
                        new DictionaryPageHeader(page.getDictionarySize(), stored(page.getEncoding())));
        dictionary = new Page(header, compression.apply(plain), 0).bytes();
    }

    @Override
    public void writePage(
            BytesInput bytes,
            int count,
            int rows,
            Statistics<?> statistics,
            SizeStatistics sizes,
            GeospatialStatistics shapes,
            Encoding repetitions,
            Encoding definitions,
            Encoding encoding)
            throws IOException {
        writePage(bytes, count, rows, statistics, repetitions, definitions, encoding);
    }

    @Override
    public void writePage(
            BytesInput bytes,
            int count,
            int rows,
            Statistics<?> statistics,
            Encoding repetitions,
            Encoding definitions,
            Encoding encoding)
            throws IOException {
        byte[] plain = toArray(bytes);
        PageHeader header = new PageHeader(PageType.DATA_PAGE, plain.length, 0)
                .setData_page_header(
                        new DataPageHeader(count, stored(encoding), stored(definitions), stored(repetitions)));
        add(new Page(header, compression.apply(plain), rows), count, statistics);
    }

    @Override
    @SuppressWarnings("deprecation")
    public void writePage(
            BytesInput bytes,
            int count,
            Statistics<?> statistics,
            Encoding repetitions,
            Encoding definitions,
            Encoding encoding) {
        throw new UnsupportedOperationException("the page index needs the number of rows");
    }

    @Override
    public void writePageV2(
            int rows,
            int nulls,
            int count,
            BytesInput repetitions,
            BytesInput definitions,
            Encoding encoding,
            BytesInput data,
            Statistics<?> statistics,
            SizeStatistics sizes,
            GeospatialStatistics shapes)
            throws IOException {
        writePageV2(rows, nulls, count, repetitions, definitions, encoding, data, statistics);
    }

    @Override
    public void writePageV2(
            int rows,
            int nulls,
            int count,
            BytesInput repetitions,
            BytesInput definitions,
            Encoding encoding,
            BytesInput data,
            Statistics<?> statistics)
            throws IOException {
        byte[] levels = concat(toArray(repetitions), toArray(definitions));
        byte[] plain = toArray(data);
        PageHeader header = new PageHeader(PageType.DATA_PAGE_V2, levels.length + plain.length, 0)
                .setData_page_header_v2(new DataPageHeaderV2(
                        count, nulls, rows, stored(encoding), (int) definitions.size(), (int) repetitions.size()));
        add(new Page(header, concat(levels, compression.apply(plain)), rows), count, statistics);
    }

    @Override
    public long getMemSize() {
        return 0;
    }

    @Override
    public long allocatedSize() {
        return 0;
    }

    @Override
    public String memUsageString(String prefix) {
        return prefix;
    }

    private void add(Page page, int count, Statistics<?> statistics) {
        pages.add(page);
        values += count;
        total.mergeStatistics(statistics);
        boolean bounded = statistics.hasNonNullValue();
        columnIndex.addToNull_pages(statistics.getNumNulls() == count);
        columnIndex.addToNull_counts(statistics.getNumNulls());
        columnIndex.addToMin_values(ByteBuffer.wrap(bounded ? statistics.getMinBytes() : new byte[0]));
        columnIndex.addToMax_values(ByteBuffer.wrap(bounded ? statistics.getMaxBytes() : new byte[0]));
    }

    private static byte[] toArray(BytesInput bytes) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        bytes.writeAllTo(out);
        return out.toByteArray();
    }

    private static org.apache.parquet.format.Encoding stored(Encoding encoding) {
        return org.apache.parquet.format.Encoding.valueOf(encoding.name());
    }
}
