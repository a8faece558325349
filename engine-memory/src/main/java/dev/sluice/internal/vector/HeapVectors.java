package dev.sluice.internal.vector;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Makes vectors from a user's heap arrays, of which it trusts nothing. A code or offset is read once, and what was read
 * is both checked and kept. Each method returns a new reference and leaves its arguments open.
 */
public final class HeapVectors {
    private HeapVectors() {}

    public static FlatVector longs(Pool pool, Type type, long[] values, boolean @Nullable [] nulls, int count) {
        Layout layout = Layout.of(type);
        checkType(layout == Layout.LONG || layout == Layout.WIDE_DECIMAL, type, "integers");
        checkLengths(values.length, nulls, count);
        ValueRange range = ValueRange.of(type);
        // No value is further from zero than all their bits together, so one pass without branches usually settles it.
        long bits = 0;
        long signs = 0;
        for (int row = 0; row < count; row++) {
            bits |= values[row] ^ (values[row] >> 63);
            signs |= values[row];
        }
        if (!range.contains(bits) || (signs < 0 && !range.contains(~bits))) {
            for (int row = 0; row < count; row++) {
                if (!range.contains(values[row]) && (nulls == null || !nulls[row])) {
                    throw SluiceException.withData(
                            NUMERIC_OVERFLOW,
                            type + " cannot hold the value at row " + row,
                            Long.toString(values[row]));
                }
            }
        }
        FixedVector vector = FixedVector.ofLongs(pool, type, values, nulls, count);
        for (int row = 0; nulls != null && row < count; row++) {
            if (nulls[row]) {
                Lanes.set(vector.address(), vector.width(), row, 0);
            }
        }
        return vector;
    }

    public static FlatVector ints(Pool pool, Type type, int[] values, boolean @Nullable [] nulls, int count) {
        checkLengths(values.length, nulls, count);
        long[] longs = new long[count];
        for (int row = 0; row < count; row++) {
            longs[row] = values[row];
        }
        return longs(pool, type, longs, nulls, count);
    }

    public static FlatVector booleans(Pool pool, boolean[] values, boolean @Nullable [] nulls, int count) {
        checkLengths(values.length, nulls, count);
        FixedVector vector = FixedVector.allocate(pool, Type.BOOLEAN, Byte.BYTES, nulls, count);
        for (int row = 0; row < count; row++) {
            Memory.setByteAt(vector.address(), row, (byte) (values[row] ? 1 : 0));
        }
        return vector;
    }

    public static FlatVector doubles(Pool pool, Type type, double[] values, boolean @Nullable [] nulls, int count) {
        checkType(type.isFloatingPoint(), type, "doubles");
        checkLengths(values.length, nulls, count);
        return FixedVector.ofDoubles(pool, type, values, nulls, count);
    }

    public static FlatVector bytes(
            Pool pool, Type type, byte[] bytes, int[] offsets, boolean @Nullable [] nulls, int count) {
        checkType(Layout.of(type) == Layout.BYTES, type, "bytes");
        checkLengths(offsets.length - 1, nulls, count);
        int first = offsets[0];
        try (Buffer ends = offsets(pool, offsets, count, first, bytes.length);
                Buffer data = pool.allocate(Memory.intAt(ends.address(), count));
                BytesVector vector =
                        new BytesVector(type, count, Bits.validity(pool, nulls, count), ends.retain(), data.retain())) {
            Memory.copy(bytes, first, data.address(), Memory.intAt(ends.address(), count));
            int invalid = type.kind() == Type.Kind.VARCHAR ? Utf8.firstInvalid(vector) : -1;
            if (invalid >= 0) {
                throw new SluiceException(INVALID_ARGUMENT, "the bytes of row " + invalid + " are not valid UTF-8");
            }
            return vector.retain();
        }
    }

    public static Vector dictionary(Pool pool, Vector entries, int[] codes, boolean @Nullable [] nulls, int count) {
        checkLengths(codes.length, nulls, count);
        int size = entries.size();
        boolean endsInNull = size > 0 && entries.base().isNull(entries.position(size - 1));
        int nullCode = endsInNull ? size - 1 : size;
        boolean anyNull = false;
        try (FixedVector copy = DictionaryVector.allocateCodes(pool, size, count)) {
            boolean copied = nulls == null && Lanes.writeCodes(codes, count, size, copy.address(), copy.width());
            for (int row = 0; !copied && row < count; row++) {
                int code = codes[row];
                if (nulls != null && nulls[row]) {
                    code = nullCode;
                    anyNull = true;
                } else if (code < 0 || code >= size) {
                    throw new SluiceException(
                            INVALID_ARGUMENT, "row " + row + " has code " + code + " into a dictionary of " + size);
                }
                Lanes.set(copy.address(), copy.width(), row, code);
            }
            FlatVector base = anyNull && !endsInNull ? withNullEntry(pool, entries) : Vectors.flatten(pool, entries);
            return new DictionaryVector((FixedVector) copy.retain(), base);
        }
    }

    public static FlatVector lists(
            Pool pool, Type type, Vector elements, int[] offsets, boolean @Nullable [] nulls, int count) {
        checkType(Layout.of(type) == Layout.ARRAY && type.element().equals(elements.type()), type, elements.type());
        checkLengths(offsets.length - 1, nulls, count);
        try (Buffer ends = offsets(pool, offsets, count, 0, elements.size());
                FlatVector flat = Vectors.flatten(pool, elements)) {
            if (type.kind() == Type.Kind.MAP) {
                checkKeys(((RowVector) flat).fields().get(0), ends, count);
            }
            return new ArrayVector(type, count, Bits.validity(pool, nulls, count), ends.retain(), flat.retain());
        }
    }

    /** The fields are shared where no struct is null, and otherwise copied, since they must then be null too. */
    public static FlatVector structs(Pool pool, Block fields, boolean @Nullable [] nulls) {
        int count = fields.rowCount();
        checkLengths(count, nulls, count);
        try (Buffer validity = Bits.validity(pool, nulls, count);
                Block flat = Block.make(fields.type(), count, index -> masked(pool, fields.column(index), validity))) {
            return RowVector.sharing(flat, validity);
        }
    }

    private static FlatVector masked(Pool pool, Vector field, @Nullable Buffer validity) {
        if (validity == null) {
            return Vectors.flatten(pool, field);
        }
        try (VectorBuilder builder = VectorBuilder.of(pool, field.type())) {
            builder.expect(field.size());
            for (int row = 0; row < field.size(); row++) {
                if (Bits.get(validity.address(), row)) {
                    builder.append(field.base(), field.position(row));
                } else {
                    builder.appendNull();
                }
            }
            return builder.build();
        }
    }

    private static FlatVector withNullEntry(Pool pool, Vector entries) {
        try (VectorBuilder builder = VectorBuilder.of(pool, entries.type())) {
            builder.append(entries, Rows.all(entries.size()), entries.size());
            builder.appendNull();
            return builder.build();
        }
    }

    /** A copy that counts from {@code origin}. */
    private static Buffer offsets(Pool pool, int[] offsets, int count, int origin, int limit) {
        try (Buffer copy = pool.allocate(Integer.BYTES * (count + 1L))) {
            int least = origin;
            for (int i = 0; i <= count; i++) {
                int offset = offsets[i];
                if (origin < 0 || offset < least || offset > limit) {
                    throw new SluiceException(
                            INVALID_ARGUMENT,
                            "offset " + i + " is " + offset + ", but offsets must rise from 0 to at most " + limit);
                }
                Memory.setIntAt(copy.address(), i, offset - origin);
                least = offset;
            }
            return copy.retain();
        }
    }

    private static void checkKeys(FlatVector keys, Buffer offsets, int count) {
        for (int at = Memory.intAt(offsets.address(), 0), end = Memory.intAt(offsets.address(), count);
                at < end;
                at++) {
            if (keys.isNull(at)) {
                throw new SluiceException(TYPE_MISMATCH, "the keys of a map cannot be null");
            }
        }
    }

    private static void checkType(boolean fits, Type type, Object material) {
        if (!fits) {
            throw new SluiceException(TYPE_MISMATCH, "a column of " + type + " is not made from " + material);
        }
    }

    private static void checkLengths(int values, boolean @Nullable [] nulls, int count) {
        int rows = nulls == null ? values : Math.min(values, nulls.length);
        if (count < 0 || count > rows) {
            throw new SluiceException(INVALID_ARGUMENT, "asked for " + count + " rows from arrays that hold " + rows);
        }
    }
}
