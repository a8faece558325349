package dev.sluice.internal.reader;

import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.UNKNOWN_COLUMN;
import static java.util.Objects.requireNonNull;

import dev.sluice.connector.ScanContext;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.arrow.ArrowImport;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.text.Names;
import dev.sluice.internal.vector.Block;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One scan's Arrow reader, and the import of the columns that the scan wants. One thread at a time; calls block. */
public final class ReaderCursor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReaderCursor.class);

    private final Callable<? extends ArrowReader> opener;
    private final ScanContext scan;
    private @Nullable ArrowReader reader;

    /** Opens its reader when it first advances. */
    public ReaderCursor(Callable<? extends ArrowReader> opener, ScanContext scan) {
        this.opener = opener;
        this.scan = scan;
    }

    /** Takes over a reader that is already open, and closes it even if it never advances. */
    public ReaderCursor(ArrowReader reader, ScanContext scan) {
        this(() -> reader, scan);
        this.reader = reader;
    }

    public static SluiceException failed(Throwable cause) {
        return new SluiceException(SOURCE_FAILED, "the reader of an ArrowTable failed", cause);
    }

    /** A failure to close changes no row that was read, and may come when no task is left to hear of it. */
    public static void close(@Nullable ArrowReader reader) {
        try {
            if (reader != null) {
                reader.close();
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("The reader of an ArrowTable failed to close", e);
        }
    }

    @Override
    public void close() {
        ArrowReader open = reader;
        reader = null;
        close(open);
    }

    /** Loads the next Arrow batch or, at the end, closes the reader and returns false. */
    boolean advance() {
        try {
            if (reader == null) {
                reader = requireNonNull(opener.call(), "the reader is null");
            }
            if (reader.loadNextBatch()) {
                return true;
            }
        } catch (Exception e) {
            throw failed(e);
        }
        close();
        return false;
    }

    /** Imports the loaded batch, and clears its vectors so that the reader cannot overwrite what is now shared. */
    List<Block> take() {
        VectorSchemaRoot wanted = wantedColumns();
        RowType found = ArrowImport.rowType(wanted.getSchema(), reader);
        if (!found.equals(scan.columns())) {
            throw new SluiceException(
                    TYPE_MISMATCH, "the reader of an ArrowTable gave " + found + " for " + scan.columns());
        }
        try {
            return ArrowImport.blocks(
                    Pool.of(scan.memory()), wanted, reader, scan.task().batchRows());
        } finally {
            wanted.clear();
        }
    }

    private VectorSchemaRoot wantedColumns() {
        VectorSchemaRoot root;
        try {
            root = requireNonNull(reader).getVectorSchemaRoot();
        } catch (IOException e) {
            throw failed(e);
        }
        List<FieldVector> vectors = new ArrayList<>();
        for (String name : scan.columns().names()) {
            FieldVector vector = root.getVector(name);
            if (vector == null) {
                List<String> known = root.getSchema().getFields().stream()
                        .map(Field::getName)
                        .toList();
                throw new SluiceException(
                        UNKNOWN_COLUMN, "the reader of an ArrowTable has " + Names.notFound("column", name, known));
            }
            vectors.add(vector);
        }
        return new VectorSchemaRoot(vectors.stream().map(FieldVector::getField).toList(), vectors, root.getRowCount());
    }
}
