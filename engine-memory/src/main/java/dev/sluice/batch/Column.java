package dev.sluice.batch;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.HeapVectors;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column. Immutable and thread-safe; whoever makes one closes it or passes it to a batch.
 *
 * <p>The factories copy and check the first {@code count} rows of their arrays, which the caller may then reuse. Where
 * {@code nulls} is given and set for a row, the row is null whatever its value. Columns given to a factory stay open.
 */
public final class Column implements AutoCloseable {
    private final Vector vector;

    // Guarded by this, which every read holds: a close from another thread cannot free memory under a reader.
    private boolean closed;

    Column(Vector vector) {
        this.vector = vector;
    }

    /** From values of the Java class that the type's {@link Type.Kind} names, or any number that it holds exactly. */
    public static Column of(MemoryPool pool, Type type, List<? extends @Nullable Object> values) {
        return new Column(Vectors.of(Pool.of(pool), type, values));
    }

    /** One value in every row, held once. */
    public static Column constant(MemoryPool pool, Type type, @Nullable Object value, int count) {
        return new Column(Vectors.constant(Pool.of(pool), type, value, Cells.checkRowCount(count)));
    }

    /** Integers, unscaled decimals, days or microseconds, as {@link Type.Kind} says that the type is held. */
    public static Column ofLongs(MemoryPool pool, Type type, long[] values, boolean @Nullable [] nulls, int count) {
        return new Column(HeapVectors.longs(Pool.of(pool), type, values, nulls, count));
    }

    /** Like {@link #ofLongs}. */
    public static Column ofInts(MemoryPool pool, Type type, int[] values, boolean @Nullable [] nulls, int count) {
        return new Column(HeapVectors.ints(Pool.of(pool), type, values, nulls, count));
    }

    /** A DOUBLE column, or a REAL one of the nearest floats. */
    public static Column ofDoubles(MemoryPool pool, Type type, double[] values, boolean @Nullable [] nulls, int count) {
        return new Column(HeapVectors.doubles(Pool.of(pool), type, values, nulls, count));
    }

    /** A BOOLEAN column. */
    public static Column ofBooleans(MemoryPool pool, boolean[] values, boolean @Nullable [] nulls, int count) {
        return new Column(HeapVectors.booleans(Pool.of(pool), values, nulls, count));
    }

    /** BINARY, or VARCHAR from UTF-8. Row <i>n</i> runs from {@code offsets[n]} up to {@code offsets[n + 1]}. */
    public static Column ofBytes(
            MemoryPool pool, Type type, byte[] bytes, int[] offsets, boolean @Nullable [] nulls, int count) {
        return new Column(HeapVectors.bytes(Pool.of(pool), type, bytes, offsets, nulls, count));
    }

    /**
     * Row <i>n</i> is entry {@code codes[n]}. Columns made from the same flat entries share them, so that the engine
     * can do some work once for each entry. For that to hold where rows are null, make the last entry null.
     */
    public static Column dictionary(
            MemoryPool pool, Column entries, int[] codes, boolean @Nullable [] nulls, int count) {
        try (Vector shared = entries.share()) {
            return new Column(HeapVectors.dictionary(Pool.of(pool), shared, codes, nulls, count));
        }
    }

    /** Lists, or maps from structs. Row <i>n</i> has the elements from {@code offsets[n]} up to {@code offsets[n + 1]}. */
    public static Column list(
            MemoryPool pool, Type type, Column elements, int[] offsets, boolean @Nullable [] nulls, int count) {
        try (Vector shared = elements.share()) {
            return new Column(HeapVectors.lists(Pool.of(pool), type, shared, offsets, nulls, count));
        }
    }

    /** Structs, from a column of {@code count} rows for each field. */
    public static Column struct(
            MemoryPool pool, Type type, List<Column> fields, boolean @Nullable [] nulls, int count) {
        try (Block shared = shareAll(type.fields(), count, fields)) {
            return new Column(HeapVectors.structs(Pool.of(pool), shared, nulls));
        }
    }

    public Type type() {
        return vector.type();
    }

    /** How many rows it has. */
    public int size() {
        return vector.size();
    }

    public synchronized boolean isNull(int row) {
        return Cells.isNull(open(), row);
    }

    /** The value as the Java class that its {@link Type.Kind} names, or null. */
    public synchronized @Nullable Object get(int row) {
        return Cells.get(open(), row);
    }

    /** Reads a BOOLEAN that is not null. */
    public synchronized boolean getBoolean(int row) {
        return Cells.getBoolean(open(), row);
    }

    /** Reads a TINYINT, SMALLINT or INTEGER that is not null. */
    public synchronized int getInt(int row) {
        return Cells.getInt(open(), row);
    }

    /** Reads an integer of any size that is not null. */
    public synchronized long getLong(int row) {
        return Cells.getLong(open(), row);
    }

    /** Reads a REAL or DOUBLE that is not null. */
    public synchronized double getDouble(int row) {
        return Cells.getDouble(open(), row);
    }

    /** Reads a DECIMAL, or null. */
    public synchronized @Nullable BigDecimal getDecimal(int row) {
        return Cells.getDecimal(open(), row);
    }

    /** Reads a VARCHAR, or null. */
    public synchronized @Nullable String getString(int row) {
        return Cells.getString(open(), row);
    }

    /** Reads a DATE, or null. */
    public synchronized @Nullable LocalDate getDate(int row) {
        return Cells.getDate(open(), row);
    }

    /**
     * Copies every row to the start of {@code out}, as {@link #ofLongs} takes them; decimals may have up to 18 digits.
     * What a null gives means nothing.
     */
    public synchronized void readLongs(long[] out) {
        Cells.readLongs(open(), out);
    }

    /** Copies every row of a REAL or DOUBLE column to the start of {@code out}. What a null gives means nothing. */
    public synchronized void readDoubles(double[] out) {
        Cells.readDoubles(open(), out);
    }

    /** Says at the start of {@code out} whether each row is null; returns whether any is. */
    public synchronized boolean readNulls(boolean[] out) {
        return Cells.readNulls(open(), out);
    }

    /**
     * Says at the start of {@code out} how many bytes each string or binary value has, or how many elements each list or
     * map; a null has none. Returns their sum.
     */
    public synchronized long readLengths(int[] out) {
        return Parts.readLengths(open(), out);
    }

    /** Copies the bytes of every row of a VARCHAR or BINARY column, end to end, to the start of {@code out}. */
    public synchronized void readBytes(byte[] out) {
        Parts.readBytes(open(), out);
    }

    /** A new column of the elements of every list, or the entries of every map, end to end. No value is copied. */
    public synchronized Column elements() {
        return new Column(Parts.elements(open()));
    }

    /** A new column of one field of every struct. No value is copied. */
    public synchronized Column field(int index) {
        return new Column(Parts.field(open(), index));
    }

    /** Does nothing if the column was already closed or passed on. Reading it then throws {@code USE_AFTER_CLOSE}. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            vector.close();
        }
    }

    @Override
    public String toString() {
        return "Column of " + size() + " " + type();
    }

    /** A block that shares the vectors of columns, which must have the given types and size. */
    static Block shareAll(RowType type, int rowCount, List<Column> columns) {
        if (columns.size() != type.size()) {
            throw new SluiceException(INVALID_ARGUMENT, columns.size() + " columns were given for " + type);
        }
        return Block.make(type, Cells.checkRowCount(rowCount), index -> {
            Column column = columns.get(index);
            if (!column.type().equals(type.type(index))) {
                throw new SluiceException(
                        TYPE_MISMATCH,
                        "column \"" + type.name(index) + "\" is " + column.type() + ", not " + type.type(index));
            }
            if (column.size() != rowCount) {
                throw new SluiceException(
                        INVALID_ARGUMENT,
                        "column \"" + type.name(index) + "\" has " + column.size() + " rows, not " + rowCount);
            }
            return column.share();
        });
    }

    synchronized Vector share() {
        return open().retain();
    }

    synchronized boolean isClosed() {
        return closed;
    }

    private Vector open() {
        if (closed) {
            throw new SluiceException(USE_AFTER_CLOSE, "this column was closed or passed on");
        }
        return vector;
    }
}
