package dev.sluice.spark.internal.rows;

import dev.sluice.batch.Column;
import dev.sluice.memory.MemoryPool;
import dev.sluice.spark.internal.expression.SparkTypes;
import dev.sluice.type.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * The values of a column in arrays that are reused. Spark reads it as one of its vectors. It is filled from Spark's rows, from
 * one of Sluice's columns or from the bytes of a shuffle. What it holds for a null means nothing. One thread.
 */
abstract class HeapColumn extends ColumnVector {
    final Type sluiceType;
    int size;
    boolean[] nulls = {};
    private boolean hasNull;

    HeapColumn(DataType type) {
        super(type);
        this.sluiceType = SparkTypes.of(type);
    }

    static HeapColumn of(DataType type) {
        return UnsafeRow.isFixedLength(type) ? new FixedColumn(type) : new BytesColumn(type);
    }

    /** Makes room for this many rows, and keeps the present ones. */
    abstract void grow(int capacity);

    /** Adds the value at {@link #size}. */
    abstract void addValue(InternalRow row, int field);

    abstract void copyValues(Column column);

    /** The caller has made room for {@link #bytes} and eight bytes for each row, and nine more. */
    abstract void writeValues(ByteBuffer out, int[] rows, int from, int to);

    /** Adds values from {@link #size} on. */
    abstract void readValues(ByteBuffer in, int count);

    /** The bytes of all its values of variable length. */
    abstract int bytes();

    abstract Column toColumn(MemoryPool memory);

    final void clear() {
        size = 0;
        hasNull = false;
    }

    final void add(InternalRow row, int field) {
        reserve(size + 1);
        nulls[size] = row.isNullAt(field);
        hasNull |= nulls[size];
        addValue(row, field);
        size++;
    }

    final void set(Column column) {
        reserve(column.size());
        size = column.size();
        hasNull = column.readNulls(nulls);
        copyValues(column);
    }

    final void write(ByteBuffer out, int[] rows, int from, int to) {
        out.put((byte) (hasNull ? 1 : 0));
        for (int i = from; hasNull && i < to; i++) {
            out.put((byte) (nulls[rows[i]] ? 1 : 0));
        }
        writeValues(out, rows, from, to);
    }

    final void read(ByteBuffer in, int count) {
        reserve(size + count);
        boolean listsNulls = in.get() != 0;
        for (int row = size; row < size + count; row++) {
            nulls[row] = listsNulls && in.get() != 0;
            hasNull |= nulls[row];
        }
        readValues(in, count);
        size += count;
    }

    private void reserve(int rows) {
        if (rows > nulls.length) {
            nulls = Arrays.copyOf(nulls, Math.max(rows, 2 * nulls.length));
            grow(nulls.length);
        }
    }

    @Override
    public final boolean hasNull() {
        return hasNull;
    }

    @Override
    public final int numNulls() {
        return (int) IntStream.range(0, size).filter(this::isNullAt).count();
    }

    @Override
    public final boolean isNullAt(int row) {
        return nulls[row];
    }

    @Override
    public final boolean getBoolean(int row) {
        return getLong(row) != 0;
    }

    @Override
    public final byte getByte(int row) {
        return (byte) getLong(row);
    }

    @Override
    public final short getShort(int row) {
        return (short) getLong(row);
    }

    @Override
    public final int getInt(int row) {
        return (int) getLong(row);
    }

    @Override
    public final float getFloat(int row) {
        return (float) getDouble(row);
    }

    @Override
    public final double getDouble(int row) {
        return Double.longBitsToDouble(getLong(row));
    }

    @Override
    public final byte @Nullable [] getBinary(int row) {
        UTF8String value = getUTF8String(row);
        return value == null ? null : value.copy().getBytes();
    }

    @Override
    public final ColumnarArray getArray(int row) {
        throw wrongType();
    }

    @Override
    public final ColumnarMap getMap(int row) {
        throw wrongType();
    }

    @Override
    public final ColumnVector getChild(int ordinal) {
        throw wrongType();
    }

    @Override
    public final void close() {}

    final UnsupportedOperationException wrongType() {
        return new UnsupportedOperationException("a column of " + type.sql() + " has no such values");
    }
}
