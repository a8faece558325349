package dev.sluice.formats.internal.parquet.read;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.parquet.layout.Chunk;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.formats.internal.parquet.layout.Thrift;
import dev.sluice.formats.internal.storage.HeapBuffer;
import dev.sluice.formats.internal.storage.RangeStream;
import dev.sluice.formats.internal.storage.SourceMemory;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Walks the pages of one column chunk without waiting. It looks at a page's header first, so that a page with no wanted row
 * is neither decompressed nor waited for. One page is held at a time.
 */
final class PageReader implements AutoCloseable {
    private static final int USUAL_HEADER_BYTES = 1 << 10;
    private static final int MAX_HEADER_BYTES = 16 << 20;
    private static final int MAX_PAGE_BYTES = 1 << 30;

    /** A dictionary is held as decoded values, and again as a column. */
    private static final long DICTIONARY_COPIES = 2;

    private final Field.Leaf leaf;
    private final Chunk chunk;
    private final RangeStream stream;
    private final SourceMemory memory;

    private int extent = -1;
    private long extentEnd;
    private long position;
    private long firstRow = -1;
    private int headerBytes = USUAL_HEADER_BYTES;
    private @Nullable PageHeader header;
    private @Nullable HeapBuffer buffer;

    PageReader(Field.Leaf leaf, Chunk chunk, RangeStream stream, SourceMemory memory) {
        this.leaf = leaf;
        this.chunk = chunk;
        this.stream = stream;
        this.memory = memory;
    }

    /** Null once the next page's {@link #header} is known, or else what to wait for. The page before is given up. */
    @Nullable
    CompletableFuture<?> awaitHeader() {
        while (header == null && (position < extentEnd || startExtent())) {
            int length = (int) Math.min(headerBytes, extentEnd - position);
            CompletableFuture<?> wait = stream.await(position, length);
            if (wait != null) {
                return wait;
            }
            parseHeader(stream.bytes(position, length));
        }
        return null;
    }

    /** Null at the end of the chunk. */
    @Nullable
    PageHeader header() {
        return header;
    }

    /** How many entries the page has; none, if it is no data page. */
    int entries() {
        PageHeader page = Objects.requireNonNull(header);
        int entries = 0;
        if (page.getType() == PageType.DATA_PAGE) {
            entries = page.isSetData_page_header() ? page.getData_page_header().getNum_values() : -1;
        } else if (page.getType() == PageType.DATA_PAGE_V2) {
            entries = page.isSetData_page_header_v2()
                    ? page.getData_page_header_v2().getNum_values()
                    : -1;
        }
        BadPageException.check(entries >= 0, "a data page does not say how many values it has");
        return entries;
    }

    /** The row that the page starts at, which is {@code following} unless pages before it were left out. */
    long takeFirstRow(long following) {
        long row = firstRow < 0 ? following : firstRow;
        firstRow = -1;
        return row;
    }

    void skip() {
        position += Objects.requireNonNull(header).getCompressed_page_size();
        header = null;
    }

    /** Null once the page can be loaded, or else what to wait for. */
    @Nullable
    CompletableFuture<?> awaitBody() {
        PageHeader page = Objects.requireNonNull(header);
        close();
        CompletableFuture<?> wait = stream.await(position, page.getCompressed_page_size());
        return wait != null || makeRoom(page) ? wait : SourceMemory.PAUSE;
    }

    /** Moves past a dictionary page, and returns its values. */
    ByteBuffer loadDictionary() {
        PageHeader page = Objects.requireNonNull(header);
        return decompressWhole(takeBody(page), page);
    }

    /** Moves past a data page, and returns it. */
    Page loadData(Scratch scratch) {
        PageHeader page = Objects.requireNonNull(header);
        ByteBuffer body = takeBody(page);
        if (page.getType() == PageType.DATA_PAGE) {
            return Page.of(leaf, page.getData_page_header(), decompressWhole(body, page), scratch);
        }
        DataPageHeaderV2 data = page.getData_page_header_v2();
        ByteBuffer levels = Page.take(
                body, (long) data.getRepetition_levels_byte_length() + data.getDefinition_levels_byte_length());
        int length = page.getUncompressed_page_size() - levels.remaining();
        return Page.of(leaf, data, levels, data.isIs_compressed() ? decompress(body, length) : body);
    }

    @Override
    public void close() {
        if (buffer != null) {
            buffer.close();
            buffer = null;
        }
    }

    private boolean startExtent() {
        if (extent + 1 == chunk.extents().size()) {
            return false;
        }
        Chunk.Extent next = chunk.extents().get(++extent);
        position = next.bytes().offset();
        extentEnd = next.bytes().end();
        firstRow = next.firstRow();
        return true;
    }

    /** A header does not say its length, so one that is longer than these bytes is tried again with more. */
    private void parseHeader(ByteBuffer bytes) {
        ByteArrayInputStream in = new ByteArrayInputStream(bytes.array(), bytes.arrayOffset(), bytes.limit());
        PageHeader page;
        try {
            page = Thrift.pageHeader(in);
        } catch (EOFException e) {
            BadPageException.check(
                    bytes.limit() < Math.min(MAX_HEADER_BYTES, extentEnd - position), "a page header has no end");
            headerBytes *= 4;
            return;
        } catch (IOException e) {
            throw new BadPageException("a page header is corrupt", e);
        }
        position += bytes.limit() - in.available();
        BadPageException.check(
                page.getCompressed_page_size() >= 0 && page.getCompressed_page_size() <= extentEnd - position,
                "a page runs past the end of its column chunk");
        if (Math.max(page.getCompressed_page_size(), page.getUncompressed_page_size()) > MAX_PAGE_BYTES) {
            throw new SluiceException(LIMIT_EXCEEDED, "a page is larger than 1 GiB");
        }
        header = page;
    }

    private ByteBuffer takeBody(PageHeader page) {
        ByteBuffer body = stream.bytes(position, page.getCompressed_page_size());
        skip();
        if (page.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(body.duplicate());
            BadPageException.check((int) checksum.getValue() == page.getCrc(), "a page's checksum does not match");
        }
        return body;
    }

    /** Takes the buffer to decompress a page into. Returns false if memory has to be reserved first. */
    private boolean makeRoom(PageHeader page) {
        int length = page.getCompressed_page_size();
        boolean compressed = chunk.codec() != CompressionCodec.UNCOMPRESSED;
        if (compressed) {
            BadPageException.check(page.getUncompressed_page_size() >= 0, "a page has a negative size");
            BadPageException.check(
                    page.getUncompressed_page_size() <= length * Codecs.greatestRatio(chunk.codec()),
                    "a page is too short for the size that it says");
            length = page.getUncompressed_page_size();
        }
        long besides = page.getType() == PageType.DICTIONARY_PAGE ? DICTIONARY_COPIES * length : 0;
        if (!compressed
                || (page.getType() == PageType.DATA_PAGE_V2
                        && !page.getData_page_header_v2().isIs_compressed())) {
            return memory.mayGrow(besides);
        }
        buffer = memory.tryTake(length, besides);
        return buffer != null;
    }

    /** For a page of which nothing is read in its stored form. */
    private ByteBuffer decompressWhole(ByteBuffer body, PageHeader page) {
        ByteBuffer plain = decompress(body, page.getUncompressed_page_size());
        if (buffer != null) {
            stream.giveUp(position);
        }
        return plain;
    }

    private ByteBuffer decompress(ByteBuffer compressed, int length) {
        BadPageException.check(length >= 0, "a page has a negative size");
        if (chunk.codec() == CompressionCodec.UNCOMPRESSED) {
            return compressed;
        }
        if (length == 0) {
            return ByteBuffer.allocate(0);
        }
        byte[] plain = Objects.requireNonNull(buffer).array();
        Codecs.decompress(chunk.codec(), compressed, plain, length);
        return ByteBuffer.wrap(plain, 0, length).order(LITTLE_ENDIAN);
    }
}
