package dev.sluice.formats.internal.table;

import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.formats.internal.storage.SourceMemory;

/** The part of a file that one driver reads. It holds nothing that needs closing. */
@FunctionalInterface
public interface FilePiece {
    /** Batches have just the scan's columns. They are those that the file was split for; there may be more filters. */
    BatchSource open(ScanContext scan, SourceMemory memory);
}
