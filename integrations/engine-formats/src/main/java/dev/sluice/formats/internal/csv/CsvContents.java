package dev.sluice.formats.internal.csv;

import dev.sluice.connector.ScanContext;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.table.FileContents;
import dev.sluice.formats.internal.table.FilePiece;
import dev.sluice.type.RowType;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * What the sample of one file has shown.
 *
 * @param columns one for each name of the layout
 */
record CsvContents(
        InputFile file,
        ReadSettings settings,
        Layout layout,
        List<CsvColumn> columns,
        RowType rowType,
        long estimateRows,
        int chunkLength)
        implements FileContents {
    private static final int BYTES_PER_COLUMN = 200;
    private static final int MAX_PIECES = 32;
    private static final int CHUNKS_PER_PIECE = 2;

    @Override
    public long heapBytes() {
        return columns.stream()
                .mapToLong(column -> BYTES_PER_COLUMN + 2L * column.name().length())
                .sum();
    }

    /** The pieces share one feed, so each is a place for one more driver. One driver reads all, in order, from the first. */
    @Override
    public CompletableFuture<List<FilePiece>> split(ScanContext scan) {
        ChunkFeed feed = new ChunkFeed(file, settings.charset(), layout, chunkLength, scan);
        long pieces = columns.isEmpty() ? 0 : Math.min(MAX_PIECES, 1 + file.size() / CHUNKS_PER_PIECE / chunkLength);
        FilePiece piece = (opened, memory) -> feed.isExhausted() ? () -> null : new CsvSource(this, feed, opened);
        return CompletableFuture.completedFuture(Collections.nCopies((int) pieces, piece));
    }
}
