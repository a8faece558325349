package dev.sluice.spark.internal.rows;

import dev.sluice.batch.Column;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Values that fit a {@code long}: integers, booleans, dates, times, unscaled decimals and the bits of doubles. */
final class FixedColumn extends HeapColumn {
    private long[] values = {};

    FixedColumn(DataType type) {
        super(type);
    }

    @Override
    void grow(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    void addValue(InternalRow row, int field) {
        values[size] = nulls[size] ? 0 : valueOf(row, field);
    }

    private long valueOf(InternalRow row, int field) {
        return switch (sluiceType.kind()) {
            case BOOLEAN -> row.getBoolean(field) ? 1 : 0;
            case TINYINT -> row.getByte(field);
            case SMALLINT -> row.getShort(field);
            case INTEGER, DATE -> row.getInt(field);
            case REAL -> Double.doubleToRawLongBits(row.getFloat(field));
            case DOUBLE -> Double.doubleToRawLongBits(row.getDouble(field));
            case DECIMAL ->
                row.getDecimal(field, sluiceType.precision(), sluiceType.scale())
                        .toUnscaledLong();
            default -> row.getLong(field);
        };
    }

    @Override
    void copyValues(Column column) {
        if (sluiceType.isFloatingPoint()) {
            double[] doubles = new double[size];
            column.readDoubles(doubles);
            for (int row = 0; row < size; row++) {
                values[row] = Double.doubleToRawLongBits(doubles[row]);
            }
        } else if (sluiceType.equals(Type.BOOLEAN)) {
            for (int row = 0; row < size; row++) {
                values[row] = !nulls[row] && column.getBoolean(row) ? 1 : 0;
            }
        } else {
            column.readLongs(values);
        }
    }

    @Override
    Column toColumn(MemoryPool memory) {
        if (sluiceType.isFloatingPoint()) {
            double[] doubles = new double[size];
            Arrays.setAll(doubles, this::getDouble);
            return Column.ofDoubles(memory, sluiceType, doubles, nulls, size);
        }
        if (sluiceType.equals(Type.BOOLEAN)) {
            boolean[] booleans = new boolean[size];
            for (int row = 0; row < size; row++) {
                booleans[row] = getBoolean(row);
            }
            return Column.ofBooleans(memory, booleans, nulls, size);
        }
        return Column.ofLongs(memory, sluiceType, values, nulls, size);
    }

    /** Writes the least value, and each one's distance from it in as few bytes as the greatest needs. */
    @Override
    void writeValues(ByteBuffer out, int[] rows, int from, int to) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            least = Math.min(least, values[rows[i]]);
            greatest = Math.max(greatest, values[rows[i]]);
        }
        int width = Math.max(1, Long.BYTES - Long.numberOfLeadingZeros(greatest - least) / Byte.SIZE);
        int at = out.putLong(least).put((byte) width).position();
        for (int i = from; i < to; i++, at += width) {
            out.putLong(at, values[rows[i]] - least); // little-endian, so the next overwrites only zeros
        }
        out.position(at);
    }

    @Override
    void readValues(ByteBuffer in, int count) {
        long least = in.getLong();
        int width = in.get();
        int at = in.position();
        for (int row = size; row < size + count; row++) {
            at += width;
            // The eight bytes that end with the value always exist, since the least value comes before.
            values[row] = least + (in.getLong(at - Long.BYTES) >>> (Long.SIZE - width * Byte.SIZE));
        }
        in.position(at);
    }

    @Override
    int bytes() {
        return 0;
    }

    @Override
    public long getLong(int row) {
        return values[row];
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        return nulls[row] ? null : Decimal.createUnsafe(values[row], precision, scale);
    }

    @Override
    public UTF8String getUTF8String(int row) {
        throw wrongType();
    }
}
