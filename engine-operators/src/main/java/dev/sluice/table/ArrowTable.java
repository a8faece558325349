package dev.sluice.table;

import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static java.util.Objects.requireNonNull;

import dev.sluice.batch.ArrowSchemas;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.arrow.ArrowImport;
import dev.sluice.internal.reader.ReaderCursor;
import dev.sluice.internal.reader.ReaderSource;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A table over an {@link ArrowReader}, which is read on the engine's blocking executor, one batch ahead. Its maker
 * closes it. Thread-safe.
 *
 * <p>A scan closes its reader when it ends, however it ends. After each batch it takes the buffers of the columns that
 * it reads and leaves their vectors cleared, so a reader must load or allocate them anew each time, as Arrow's own do.
 * Results may share those buffers: close the reader's allocator after them.
 */
public final class ArrowTable implements Table, AutoCloseable {
    private final RowType type;
    private final @Nullable Callable<? extends ArrowReader> opener;
    private final AtomicReference<@Nullable ArrowReader> unread;
    private volatile boolean closed;

    private ArrowTable(RowType type, @Nullable Callable<? extends ArrowReader> opener, @Nullable ArrowReader reader) {
        this.type = type;
        this.opener = opener;
        this.unread = new AtomicReference<>(reader);
    }

    /** A table that can be scanned once. It takes over the reader, even if it fails, and waits for its schema. */
    public static ArrowTable of(ArrowReader reader) {
        try {
            return new ArrowTable(
                    ArrowImport.rowType(reader.getVectorSchemaRoot().getSchema(), reader), null, reader);
        } catch (IOException | RuntimeException e) {
            ReaderCursor.close(reader);
            throw e instanceof SluiceException coded ? coded : ReaderCursor.failed(e);
        }
    }

    /** A table that opens a reader for each scan. The reader has the columns of {@code type}, and maybe others. */
    public static ArrowTable of(RowType type, Callable<? extends ArrowReader> opener) {
        return new ArrowTable(requireNonNull(type, "type"), requireNonNull(opener, "opener"), null);
    }

    /** The same from a schema without dictionaries. With them, use {@link ArrowSchemas} to get the row type. */
    public static ArrowTable of(Schema schema, Callable<? extends ArrowReader> opener) {
        return of(ArrowSchemas.rowType(schema), opener);
    }

    @Override
    public RowType rowType() {
        return type;
    }

    @Override
    public TableSnapshot snapshot() {
        if (closed) {
            throw new SluiceException(USE_AFTER_CLOSE, "this ArrowTable was closed");
        }
        return (split, scan) -> new ReaderSource(cursor(scan), scan);
    }

    /** Closes the reader that this table was given, unless a scan took it. Scans that are reading go on. */
    @Override
    public void close() {
        closed = true;
        ReaderCursor.close(unread.getAndSet(null));
    }

    private ReaderCursor cursor(ScanContext scan) {
        if (opener != null) {
            return new ReaderCursor(opener, scan);
        }
        ArrowReader reader = unread.getAndSet(null);
        if (reader == null) {
            throw new SluiceException(
                    INVALID_STATE,
                    "the one reader of this ArrowTable was already scanned or closed. To scan more than once, make the"
                            + " table from a Callable that opens a new reader.");
        }
        return new ReaderCursor(reader, scan);
    }
}
