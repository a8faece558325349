package dev.sluice.spark.internal.rows;

import dev.sluice.batch.Column;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Copies one field of Spark's rows into arrays, and makes a column of them. One thread. */
abstract class ColumnFiller {
    final Type type;
    final int field;
    final boolean[] nulls;

    private ColumnFiller(Type type, int field, int capacity) {
        this.type = type;
        this.field = field;
        this.nulls = new boolean[capacity];
    }

    static ColumnFiller of(Type type, int field, int capacity) {
        return switch (type.kind()) {
            case BOOLEAN -> new Booleans(type, field, capacity);
            case REAL, DOUBLE -> new Doubles(type, field, capacity);
            case VARCHAR, BINARY -> new Bytes(type, field, capacity);
            case DECIMAL ->
                type.precision() > Decimal.MAX_LONG_DIGITS()
                        ? new WideDecimals(type, field, capacity)
                        : new Longs(type, field, capacity);
            default -> new Longs(type, field, capacity);
        };
    }

    /** Positions count up from 0. Returns the bytes that a string takes, or 0. */
    abstract int add(InternalRow row, int position);

    abstract Column take(MemoryPool memory, int count);

    final boolean noteNull(InternalRow row, int position) {
        boolean isNull = row.isNullAt(field);
        nulls[position] = isNull;
        return isNull;
    }

    private static final class Booleans extends ColumnFiller {
        private final boolean[] values = new boolean[nulls.length];

        Booleans(Type type, int field, int capacity) {
            super(type, field, capacity);
        }

        @Override
        int add(InternalRow row, int position) {
            values[position] = !noteNull(row, position) && row.getBoolean(field);
            return 0;
        }

        @Override
        Column take(MemoryPool memory, int count) {
            return Column.ofBooleans(memory, values, nulls, count);
        }
    }

    private static final class Longs extends ColumnFiller {
        private final long[] values = new long[nulls.length];

        Longs(Type type, int field, int capacity) {
            super(type, field, capacity);
        }

        @Override
        int add(InternalRow row, int position) {
            values[position] = noteNull(row, position) ? 0 : read(row);
            return 0;
        }

        private long read(InternalRow row) {
            return switch (type.kind()) {
                case TINYINT -> row.getByte(field);
                case SMALLINT -> row.getShort(field);
                case INTEGER, DATE -> row.getInt(field);
                case DECIMAL ->
                    row.getDecimal(field, type.precision(), type.scale()).toUnscaledLong();
                default -> row.getLong(field);
            };
        }

        @Override
        Column take(MemoryPool memory, int count) {
            return Column.ofLongs(memory, type, values, nulls, count);
        }
    }

    private static final class Doubles extends ColumnFiller {
        private final double[] values = new double[nulls.length];

        Doubles(Type type, int field, int capacity) {
            super(type, field, capacity);
        }

        @Override
        int add(InternalRow row, int position) {
            if (!noteNull(row, position)) {
                values[position] = type.kind() == Type.Kind.REAL ? row.getFloat(field) : row.getDouble(field);
            }
            return 0;
        }

        @Override
        Column take(MemoryPool memory, int count) {
            return Column.ofDoubles(memory, type, values, nulls, count);
        }
    }

    private static final class WideDecimals extends ColumnFiller {
        private final List<@Nullable BigDecimal> values = new ArrayList<>();

        WideDecimals(Type type, int field, int capacity) {
            super(type, field, capacity);
        }

        @Override
        int add(InternalRow row, int position) {
            values.add(
                    row.isNullAt(field)
                            ? null
                            : row.getDecimal(field, type.precision(), type.scale())
                                    .toJavaBigDecimal());
            return 0;
        }

        @Override
        Column take(MemoryPool memory, int count) {
            Column column = Column.of(memory, type, values);
            values.clear();
            return column;
        }
    }

    private static final class Bytes extends ColumnFiller {
        private final int[] offsets = new int[nulls.length + 1];
        private byte[] bytes = new byte[nulls.length];

        Bytes(Type type, int field, int capacity) {
            super(type, field, capacity);
        }

        @Override
        int add(InternalRow row, int position) {
            UTF8String value = noteNull(row, position) ? UTF8String.EMPTY_UTF8 : read(row);
            int start = offsets[position];
            int end = Math.addExact(start, value.numBytes());
            if (end > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
            }
            value.writeToMemory(bytes, Platform.BYTE_ARRAY_OFFSET + (long) start);
            offsets[position + 1] = end;
            return value.numBytes();
        }

        private UTF8String read(InternalRow row) {
            return type.kind() == Type.Kind.VARCHAR
                    ? row.getUTF8String(field)
                    : UTF8String.fromBytes(row.getBinary(field));
        }

        @Override
        Column take(MemoryPool memory, int count) {
            return Column.ofBytes(memory, type, bytes, offsets, nulls, count);
        }
    }
}
