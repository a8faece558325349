package dev.sluice.formats.internal.table;

import dev.sluice.connector.ScanContext;
import dev.sluice.formats.internal.storage.InputFile;
import dev.sluice.type.RowType;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What is known of one file before its rows are read. Immutable, since a table caches it for later tasks. */
public interface FileContents {
    InputFile file();

    RowType rowType();

    /** About how much heap this takes. */
    long heapBytes();

    /** About how many rows the file has. It may wait for metadata. */
    long estimateRows();

    /** What the metadata tells of one of the file's columns, for which it may wait. */
    default List<ColumnPart> parts(String column) {
        return List.of();
    }

    /**
     * The pieces that may have rows for a scan, in the file's order. The scan names only columns that this file has,
     * though with the table's types, and only filters on those.
     */
    CompletableFuture<List<FilePiece>> split(ScanContext scan);
}
