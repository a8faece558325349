package dev.sluice.formats.internal.ipc;

import dev.sluice.connector.ScanContext;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.formats.internal.storage.Range;
import dev.sluice.formats.internal.table.FileContents;
import dev.sluice.formats.internal.table.FilePiece;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Where a file's messages lie. In the file format each range is one message. A stream has no index, so all that follows
 * its schema is one range among the {@code batches}, dictionaries included.
 */
record IpcContents(InputFile file, StoredSchema schema, List<Range> dictionaries, List<Range> batches, boolean isStream)
        implements FileContents {
    private static final long PIECE_BYTES = 8 << 20;
    private static final int RANGE_HEAP_BYTES = 40;

    @Override
    public RowType rowType() {
        return schema.rowType();
    }

    @Override
    public long heapBytes() {
        return schema.heapBytes() + (long) RANGE_HEAP_BYTES * (dictionaries.size() + batches.size());
    }

    @Override
    public long estimateRows() {
        return RowEstimate.of(file, batches);
    }

    /** Each piece reads the dictionaries again, so it is at least as large as they are. */
    @Override
    public CompletableFuture<List<FilePiece>> split(ScanContext scan) {
        long enough = Math.max(
                PIECE_BYTES, dictionaries.stream().mapToLong(Range::length).sum());
        List<FilePiece> pieces = new ArrayList<>();
        int first = 0;
        for (int last = 0; last < batches.size(); last++) {
            if (last == batches.size() - 1
                    || batches.get(last).end() - batches.get(first).offset() >= enough) {
                List<Range> part = batches.subList(first, last + 1);
                pieces.add((wanted, memory) -> new IpcSource(this, part, wanted, memory));
                first = last + 1;
            }
        }
        return CompletableFuture.completedFuture(pieces);
    }
}
