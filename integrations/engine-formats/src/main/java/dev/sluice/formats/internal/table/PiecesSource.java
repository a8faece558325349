package dev.sluice.formats.internal.table;

import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.formats.internal.storage.Recycler;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads the pieces of one file in turn, as one split. For one thread at a time. */
public final class PiecesSource implements BatchSource {
    private final ScanContext scan;
    private final Map<String, @Nullable Object> constants;
    private final Iterator<FilePiece> pieces;
    private final Recycler recycler;
    private BatchSource current = () -> null;

    /**
     * @param contents of a format that splits without waiting
     * @param constants the scan's columns that the contents lack
     */
    public PiecesSource(FileContents contents, Map<String, @Nullable Object> constants, ScanContext scan) {
        this.scan = scan;
        this.constants = constants;
        this.pieces =
                contents.split(StoredScan.of(scan, constants.keySet())).join().iterator();
        this.recycler = new Recycler(scan.task().memoryLimit());
    }

    @Override
    public @Nullable CompletableFuture<?> isBlocked() {
        return current.isBlocked();
    }

    @Override
    public long neededBytes() {
        return current.neededBytes();
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = current.next();
        if (batch != null || !pieces.hasNext()) {
            return batch;
        }
        closePiece();
        current = new FileSplit(pieces.next(), constants, recycler).open(scan);
        return Batch.ofRows(scan.memory(), scan.columns(), List.of());
    }

    @Override
    public void close() {
        closePiece();
        recycler.close();
    }

    private void closePiece() {
        BatchSource finished = current;
        current = () -> null;
        finished.close();
    }
}
