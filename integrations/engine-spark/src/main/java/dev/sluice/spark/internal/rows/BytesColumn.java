package dev.sluice.spark.internal.rows;

import dev.sluice.batch.Column;
import dev.sluice.memory.MemoryPool;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Strings, binary values, and the unscaled values of decimals of more than 18 digits in two's complement. */
final class BytesColumn extends HeapColumn {
    private int[] offsets = {0};
    private byte[] bytes = {};

    BytesColumn(DataType type) {
        super(type);
    }

    @Override
    void grow(int capacity) {
        offsets = Arrays.copyOf(offsets, capacity + 1);
    }

    @Override
    void addValue(InternalRow row, int field) {
        put(size, nulls[size] ? UTF8String.EMPTY_UTF8 : valueOf(row, field));
    }

    private UTF8String valueOf(InternalRow row, int field) {
        return switch (sluiceType.kind()) {
            case VARCHAR -> row.getUTF8String(field);
            case BINARY -> UTF8String.fromBytes(row.getBinary(field));
            default ->
                unscaled(row.getDecimal(field, sluiceType.precision(), sluiceType.scale())
                        .toJavaBigDecimal());
        };
    }

    private UTF8String unscaled(@Nullable BigDecimal value) {
        return value == null
                ? UTF8String.EMPTY_UTF8
                : UTF8String.fromBytes(
                        value.setScale(sluiceType.scale()).unscaledValue().toByteArray());
    }

    private void put(int row, UTF8String value) {
        offsets[row + 1] = Math.addExact(offsets[row], value.numBytes());
        reserveBytes(offsets[row + 1]);
        value.writeToMemory(bytes, Platform.BYTE_ARRAY_OFFSET + (long) offsets[row]);
    }

    private void reserveBytes(int total) {
        if (total > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(total, 2 * bytes.length));
        }
    }

    @Override
    void copyValues(Column column) {
        if (sluiceType.isNumeric()) {
            for (int row = 0; row < size; row++) {
                put(row, unscaled(column.getDecimal(row)));
            }
            return;
        }
        int[] lengths = new int[size];
        reserveBytes(Math.toIntExact(column.readLengths(lengths)));
        for (int row = 0; row < size; row++) {
            offsets[row + 1] = offsets[row] + lengths[row];
        }
        column.readBytes(bytes);
    }

    @Override
    Column toColumn(MemoryPool memory) {
        if (!sluiceType.isNumeric()) {
            return Column.ofBytes(memory, sluiceType, bytes, offsets, nulls, size);
        }
        List<@Nullable BigDecimal> values = new ArrayList<>(size);
        for (int row = 0; row < size; row++) {
            values.add(nulls[row] ? null : decimalAt(row));
        }
        return Column.of(memory, sluiceType, values);
    }

    @Override
    void writeValues(ByteBuffer out, int[] rows, int from, int to) {
        for (int i = from; i < to; i++) {
            out.putInt(length(rows[i]));
        }
        for (int i = from; i < to; i++) {
            out.put(bytes, offsets[rows[i]], length(rows[i]));
        }
    }

    @Override
    void readValues(ByteBuffer in, int count) {
        int end = size + count;
        for (int row = size; row < end; row++) {
            offsets[row + 1] = Math.addExact(offsets[row], in.getInt());
        }
        reserveBytes(offsets[end]);
        in.get(bytes, offsets[size], offsets[end] - offsets[size]);
    }

    @Override
    int bytes() {
        return offsets[size];
    }

    @Override
    public long getLong(int row) {
        throw wrongType();
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        return nulls[row] ? null : Decimal.apply(decimalAt(row), precision, scale);
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
        return nulls[row] ? null : UTF8String.fromBytes(bytes, offsets[row], length(row));
    }

    private BigDecimal decimalAt(int row) {
        return new BigDecimal(new BigInteger(bytes, offsets[row], length(row)), sluiceType.scale());
    }

    private int length(int row) {
        return offsets[row + 1] - offsets[row];
    }
}
