package dev.sluice.batch;

import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.arrow.ArrowExport;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, held by column. Immutable and thread-safe.
 *
 * <p>Whoever receives a batch closes it or passes it on; after either, reading it throws {@code USE_AFTER_CLOSE}. A
 * batch outlives its task, and is charged to its query until it is closed.
 */
public final class Batch implements AutoCloseable {
    private final RowType type;
    private final int rowCount;
    private final @Nullable Runnable onRelease;

    // Guarded by this, which every read holds: a close from another thread cannot free memory under a reader.
    private @Nullable Block block;

    Batch(Block block, @Nullable Runnable onRelease) {
        this.type = block.type();
        this.rowCount = block.rowCount();
        this.block = block;
        this.onRelease = onRelease;
    }

    public RowType rowType() {
        return type;
    }

    public int rowCount() {
        return rowCount;
    }

    /** Every row as a list of Java values. */
    public synchronized List<List<@Nullable Object>> toRows() {
        Block rows = open();
        List<List<@Nullable Object>> result = new ArrayList<>(rowCount);
        for (int row = 0; row < rowCount; row++) {
            List<@Nullable Object> values = new ArrayList<>(type.size());
            for (int column = 0; column < type.size(); column++) {
                values.add(JavaValues.get(rows.column(column), row));
            }
            result.add(Collections.unmodifiableList(values));
        }
        return result;
    }

    public VectorSchemaRoot toArrow() {
        return toArrow(new RootAllocator());
    }

    public synchronized VectorSchemaRoot toArrow(BufferAllocator allocator) {
        return ArrowExport.root(open(), allocator);
    }

    /** Does nothing if the batch was already closed or passed on. */
    @Override
    public void close() {
        Block rows = release();
        if (rows != null) {
            rows.close();
        }
    }

    /** Moves the rows out, which leaves this batch closed. */
    Block take() {
        Block rows = release();
        if (rows == null) {
            throw closed();
        }
        return rows;
    }

    private @Nullable Block release() {
        Block rows;
        synchronized (this) {
            rows = block;
            block = null;
        }
        if (rows != null && onRelease != null) {
            onRelease.run();
        }
        return rows;
    }

    private Block open() {
        if (block == null) {
            throw closed();
        }
        return block;
    }

    private static SluiceException closed() {
        return new SluiceException(USE_AFTER_CLOSE, "this batch was closed or passed on");
    }
}
