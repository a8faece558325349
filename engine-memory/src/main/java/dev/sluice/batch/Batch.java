package dev.sluice.batch;

import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.arrow.ArrowExport;
import dev.sluice.internal.arrow.ArrowImport;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Vector;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, held by column. Immutable and thread-safe.
 *
 * <p>Whoever receives a batch closes it or passes it on; after either, reading it throws {@code USE_AFTER_CLOSE}. A
 * batch outlives its task, and is charged to its query until it is closed.
 *
 * <p>A getter throws {@code TYPE_MISMATCH} for a column of another type, and {@code INVALID_ARGUMENT} for a row or
 * column that is not there, or for a null where it returns a primitive.
 */
public final class Batch implements AutoCloseable {
    private final RowType type;
    private final int rowCount;
    private final @Nullable Runnable onRelease;

    // Guarded by this, which every read holds: a close from another thread cannot free memory under a reader.
    private @Nullable Block block;
    private @Nullable Map<Integer, Column> views;

    Batch(Block block, @Nullable Runnable onRelease) {
        this.type = block.type();
        this.rowCount = block.rowCount();
        this.block = block;
        this.onRelease = onRelease;
    }

    /** Takes over the columns, which are closed from then on, even if they are refused. */
    public static Batch of(RowType type, int rowCount, List<Column> columns) {
        try {
            return new Batch(Column.shareAll(type, rowCount, columns), null);
        } finally {
            columns.forEach(Column::close);
        }
    }

    /** From rows of Java values, as {@link Column#of} takes them. */
    public static Batch ofRows(MemoryPool pool, RowType type, List<? extends List<? extends @Nullable Object>> rows) {
        return new Batch(Block.ofRows(Pool.of(pool), type, rows), null);
    }

    /**
     * Checks the root and shares its values, which are charged to the pool. The caller still owns the root, and may
     * close it or give it new buffers at once. Writing to the shared ones changes what the batch reads.
     */
    public static Batch fromArrow(MemoryPool pool, VectorSchemaRoot root) {
        return new Batch(ArrowImport.block(Pool.of(pool), root, null), null);
    }

    /** The same for a root with dictionary-encoded columns. The dictionaries are copied. */
    public static Batch fromArrow(MemoryPool pool, VectorSchemaRoot root, DictionaryProvider dictionaries) {
        return new Batch(ArrowImport.block(Pool.of(pool), root, dictionaries), null);
    }

    public RowType rowType() {
        return type;
    }

    public int rowCount() {
        return rowCount;
    }

    /** A view that is closed with this batch. Closing it, or passing it to another batch, leaves this one whole. */
    public synchronized Column column(int index) {
        Vector vector = vector(index);
        if (views == null) {
            views = new HashMap<>();
        }
        return views.compute(
                index, (key, view) -> view == null || view.isClosed() ? new Column(vector.retain()) : view);
    }

    /** Like {@link #column(int)}. Wherever a column is named, {@code UNKNOWN_COLUMN} says that there is none. */
    public Column column(String name) {
        return column(type.indexOf(name));
    }

    /** A new batch of the given rows, in any order and any number of times. No value is copied; this one stays open. */
    public synchronized Batch select(int[] rows) {
        int[] copy = rows.clone();
        for (int row : copy) {
            Cells.checkIndex("row", row, rowCount);
        }
        return new Batch(open().select(copy, copy.length), null);
    }

    public synchronized boolean isNull(int column, int row) {
        return Cells.isNull(vector(column), row);
    }

    public boolean isNull(String column, int row) {
        return isNull(type.indexOf(column), row);
    }

    /** The value as the Java class that its {@link Type.Kind} names, or null. */
    public synchronized @Nullable Object get(int column, int row) {
        return Cells.get(vector(column), row);
    }

    public @Nullable Object get(String column, int row) {
        return get(type.indexOf(column), row);
    }

    /** Reads a BOOLEAN that is not null. */
    public synchronized boolean getBoolean(int column, int row) {
        return Cells.getBoolean(vector(column), row);
    }

    public boolean getBoolean(String column, int row) {
        return getBoolean(type.indexOf(column), row);
    }

    /** Reads a TINYINT, SMALLINT or INTEGER that is not null. */
    public synchronized int getInt(int column, int row) {
        return Cells.getInt(vector(column), row);
    }

    public int getInt(String column, int row) {
        return getInt(type.indexOf(column), row);
    }

    /** Reads an integer of any size that is not null. */
    public synchronized long getLong(int column, int row) {
        return Cells.getLong(vector(column), row);
    }

    public long getLong(String column, int row) {
        return getLong(type.indexOf(column), row);
    }

    /** Reads a REAL or DOUBLE that is not null. */
    public synchronized double getDouble(int column, int row) {
        return Cells.getDouble(vector(column), row);
    }

    public double getDouble(String column, int row) {
        return getDouble(type.indexOf(column), row);
    }

    /** Reads a DECIMAL, or null. */
    public synchronized @Nullable BigDecimal getDecimal(int column, int row) {
        return Cells.getDecimal(vector(column), row);
    }

    public @Nullable BigDecimal getDecimal(String column, int row) {
        return getDecimal(type.indexOf(column), row);
    }

    /** Reads a VARCHAR, or null. */
    public synchronized @Nullable String getString(int column, int row) {
        return Cells.getString(vector(column), row);
    }

    public @Nullable String getString(String column, int row) {
        return getString(type.indexOf(column), row);
    }

    /** Reads a DATE, or null. */
    public synchronized @Nullable LocalDate getDate(int column, int row) {
        return Cells.getDate(vector(column), row);
    }

    public @Nullable LocalDate getDate(String column, int row) {
        return getDate(type.indexOf(column), row);
    }

    /** Every row as a list of Java values. They are copies, and outlive the batch. */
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

    /** Like {@link #toArrow(BufferAllocator)}, with an allocator of the root's own that needs no closing. */
    public VectorSchemaRoot toArrow() {
        return toArrow(new RootAllocator());
    }

    /**
     * A root in the schema that {@link ArrowSchemas#schema} gives, which the caller closes. It outlives this batch, its
     * task and its engine. Its values may be shared with this batch and the table that they came from, so only read
     * them.
     */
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

    /** The first rows as an aligned table. */
    @Override
    public synchronized String toString() {
        return block == null ? "closed Batch of " + rowCount + " rows " + type : TextTable.of(block);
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
            if (views != null) {
                views.values().forEach(Column::close);
            }
        }
        if (rows != null && onRelease != null) {
            onRelease.run();
        }
        return rows;
    }

    private Vector vector(int column) {
        return open().column(Cells.checkIndex("column", column, type.size()));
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
