package dev.sluice.spark.internal.rows;

import dev.sluice.batch.Column;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A column's values in arrays that are reused, behind Spark's interface to a column. One thread. */
final class CopiedVector extends ColumnVector {
    private int size;
    private boolean hasNull;
    private boolean[] nulls = {};
    private long[] longs = {};
    private double[] doubles = {};
    private @Nullable BigDecimal[] wideDecimals = {};
    private int[] lengths = {};
    private int[] starts = {};
    private byte[] bytes = {};

    CopiedVector(DataType type) {
        super(type);
    }

    void copy(Column column) {
        size = column.size();
        nulls = nulls.length < size ? new boolean[size] : nulls;
        hasNull = column.readNulls(nulls);
        switch (column.type().kind()) {
            case REAL, DOUBLE -> {
                doubles = doubles.length < size ? new double[size] : doubles;
                column.readDoubles(doubles);
            }
            case VARCHAR, BINARY -> copyBytes(column);
            default -> copyExact(column);
        }
    }

    private void copyExact(Column column) {
        Type type = column.type();
        if (type.kind() == Type.Kind.DECIMAL && type.precision() > Decimal.MAX_LONG_DIGITS()) {
            wideDecimals = new BigDecimal[size];
            Arrays.setAll(wideDecimals, column::getDecimal);
            return;
        }
        longs = longs.length < size ? new long[size] : longs;
        if (type.kind() != Type.Kind.BOOLEAN) {
            column.readLongs(longs);
            return;
        }
        for (int row = 0; row < size; row++) {
            longs[row] = !nulls[row] && column.getBoolean(row) ? 1 : 0;
        }
    }

    private void copyBytes(Column column) {
        if (lengths.length < size) {
            lengths = new int[size];
            starts = new int[size];
        }
        int total = Math.toIntExact(column.readLengths(lengths));
        for (int row = 1; row < size; row++) {
            starts[row] = starts[row - 1] + lengths[row - 1];
        }
        bytes = bytes.length < total ? new byte[total] : bytes;
        column.readBytes(bytes);
    }

    @Override
    public boolean hasNull() {
        return hasNull;
    }

    @Override
    public int numNulls() {
        return (int) IntStream.range(0, size).filter(this::isNullAt).count();
    }

    @Override
    public boolean isNullAt(int row) {
        return nulls[row];
    }

    @Override
    public boolean getBoolean(int row) {
        return longs[row] != 0;
    }

    @Override
    public byte getByte(int row) {
        return (byte) longs[row];
    }

    @Override
    public short getShort(int row) {
        return (short) longs[row];
    }

    @Override
    public int getInt(int row) {
        return (int) longs[row];
    }

    @Override
    public long getLong(int row) {
        return longs[row];
    }

    @Override
    public float getFloat(int row) {
        return (float) doubles[row];
    }

    @Override
    public double getDouble(int row) {
        return doubles[row];
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        if (nulls[row]) {
            return null;
        }
        return precision > Decimal.MAX_LONG_DIGITS()
                ? Decimal.apply(wideDecimals[row], precision, scale)
                : Decimal.createUnsafe(longs[row], precision, scale);
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
        return nulls[row] ? null : UTF8String.fromBytes(bytes, starts[row], lengths[row]);
    }

    @Override
    public byte @Nullable [] getBinary(int row) {
        return nulls[row] ? null : Arrays.copyOfRange(bytes, starts[row], starts[row] + lengths[row]);
    }

    @Override
    public ColumnarArray getArray(int row) {
        throw notNested();
    }

    @Override
    public ColumnarMap getMap(int row) {
        throw notNested();
    }

    @Override
    public ColumnVector getChild(int ordinal) {
        throw notNested();
    }

    @Override
    public void close() {}

    private UnsupportedOperationException notNested() {
        return new UnsupportedOperationException(type.sql() + " is not a nested type");
    }
}
