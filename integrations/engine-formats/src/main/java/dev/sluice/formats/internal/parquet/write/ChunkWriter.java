package dev.sluice.formats.internal.parquet.write;

import dev.sluice.batch.Column;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

/**
 * One leaf's chunk of one row group, held as compressed pages until the group is whole. Pages are of version 1, which every
 * reader knows, and start at a row. For one thread at a time.
 */
final class ChunkWriter {
    private static final int MAX_PAGE_ROWS = 20_000;

    /** The objects of a page, with its entries in the indexes; and those of an empty chunk. */
    private static final int OVERHEAD_BYTES = 1024;

    private final Leaf leaf;
    private final Budget budget;
    private final Compression compression;
    private final ValuesWriter repetitions;
    private final ValuesWriter definitions;
    private final ValuesWriter values;
    private final ChunkStatistics statistics;

    private Statistics<?> pageStatistics;
    private int pageSlots;
    private int pageRows;

    private final Deque<byte[]> pages = new ArrayDeque<>();
    private final List<PageLocation> locations = new ArrayList<>();
    private final List<PageEncodingStats> pageCounts = new ArrayList<>();
    private long slots;
    private long rows;
    private long storedBytes;
    private long plainBytes;
    private int dictionaryBytes;

    ChunkWriter(Leaf leaf, Budget budget, Compression compression) {
        this.leaf = leaf;
        this.budget = budget;
        this.compression = compression;
        this.repetitions = ValuesWriters.forLevels(leaf.repetition(), budget);
        this.definitions = ValuesWriters.forLevels(leaf.definition(), budget);
        this.values = ValuesWriters.forValues(leaf, budget);
        this.statistics = new ChunkStatistics(leaf);
        this.pageStatistics = statistics.newPage();
    }

    /** Adds whole rows, whose slots stand for every value of the column that is not null. */
    void add(Column column, Slots added) {
        for (int slot = 0; slot < added.count(); slot++) {
            definitions.writeInteger(added.definition(slot, leaf.definition()));
            pageRows += added.repetition(slot) == 0 ? 1 : 0;
        }
        for (int slot = 0; leaf.repetition() > 0 && slot < added.count(); slot++) {
            repetitions.writeInteger(added.repetition(slot));
        }
        int[] live = added.liveRows();
        statistics.addNans(Values.write(leaf, column, live, values, pageStatistics));
        pageStatistics.incrementNumNulls(added.count() - live.length);
        pageSlots += added.count();
    }

    long heapBytes() {
        return storedBytes
                + OVERHEAD_BYTES * (locations.size() + 1L)
                + repetitions.getAllocatedSize()
                + definitions.getAllocatedSize()
                + ValuesWriters.heapBytes(values);
    }

    /** Slots count too, since nulls and empty lists take next to no bytes. */
    boolean isPageFull() {
        return pageRows >= MAX_PAGE_ROWS || Math.max(pageSlots, values.getBufferedSize()) >= budget.page();
    }

    void endPage() throws IOException {
        // The values choose their encoding as they give their bytes.
        BytesInput body = BytesInput.concat(repetitions.getBytes(), definitions.getBytes(), values.getBytes());
        Encoding encoding = Encoding.valueOf(values.getEncoding().name());
        PageHeader header = new PageHeader()
                .setType(PageType.DATA_PAGE)
                .setData_page_header(new DataPageHeader(pageSlots, encoding, Encoding.RLE, Encoding.RLE));
        long offset = storedBytes;
        byte[] page = seal(header, encoding, body);
        pages.add(page);
        locations.add(new PageLocation(offset, page.length, rows));
        statistics.addPage(pageStatistics);
        slots += pageSlots;
        rows += pageRows;

        repetitions.reset();
        definitions.reset();
        values.reset();
        pageStatistics = statistics.newPage();
        pageSlots = 0;
        pageRows = 0;
    }

    /** Ends the last page, and puts the dictionary before the first. */
    void end() throws IOException {
        if (pageRows > 0) {
            endPage();
        }
        DictionaryPage dictionary = values.toDictPageAndClose();
        if (dictionary != null) {
            PageHeader header = new PageHeader()
                    .setType(PageType.DICTIONARY_PAGE)
                    .setDictionary_page_header(
                            new DictionaryPageHeader(dictionary.getDictionarySize(), Encoding.PLAIN));
            byte[] page = seal(header, Encoding.PLAIN, dictionary.getBytes());
            pages.addFirst(page);
            dictionaryBytes = page.length;
        }
    }

    /** Of a chunk that has ended. */
    Iterable<byte[]> pages() {
        return pages;
    }

    /** Tells the footer of a chunk that has ended, and is the next in the file. */
    void describe(Footer footer, CompressionCodec codec) throws IOException {
        long start = footer.position();
        long firstDataPage = start + dictionaryBytes;
        Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
        pageCounts.forEach(count -> encodings.add(count.getEncoding()));
        ColumnMetaData metadata = new ColumnMetaData(
                        leaf.stored(),
                        List.copyOf(encodings),
                        leaf.path(),
                        codec,
                        slots,
                        plainBytes,
                        storedBytes,
                        firstDataPage)
                .setStatistics(statistics.ofChunk())
                .setEncoding_stats(pageCounts);
        if (dictionaryBytes > 0) {
            metadata.setDictionary_page_offset(start);
        }
        locations.forEach(location -> location.setOffset(firstDataPage + location.getOffset()));
        footer.addChunk(metadata, statistics.ofPages(), new OffsetIndex(locations));
    }

    private byte[] seal(PageHeader header, Encoding encoding, BytesInput body) throws IOException {
        ByteArrayOutputStream plain = new ByteArrayOutputStream(Math.toIntExact(body.size()));
        body.writeAllTo(plain);
        byte[] stored = compression.compress(plain.toByteArray());
        CRC32 checksum = new CRC32();
        checksum.update(stored);
        header.setUncompressed_page_size(plain.size())
                .setCompressed_page_size(stored.length)
                .setCrc((int) checksum.getValue());

        ByteArrayOutputStream page = new ByteArrayOutputStream();
        Util.writePageHeader(header, page);
        plainBytes += (long) page.size() + plain.size();
        page.write(stored);
        storedBytes += page.size();
        countPage(header.getType(), encoding);
        return page.toByteArray();
    }

    private void countPage(PageType type, Encoding encoding) {
        for (PageEncodingStats count : pageCounts) {
            if (count.getPage_type() == type && count.getEncoding() == encoding) {
                count.setCount(count.getCount() + 1);
                return;
            }
        }
        pageCounts.add(new PageEncodingStats(type, encoding, 1));
    }
}
