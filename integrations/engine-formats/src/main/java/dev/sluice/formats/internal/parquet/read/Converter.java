package dev.sluice.formats.internal.parquet.read;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.sluice.batch.Column;
import dev.sluice.formats.internal.parquet.layout.Field;
import dev.sluice.memory.MemoryPool;
import dev.sluice.type.Interval;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Makes the engine's columns from the stored values of one leaf, which it leaves as they are. */
final class Converter {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private final Field.Leaf leaf;
    private final Type type;
    private final Scratch scratch;
    private final MemoryPool memory;
    private long[] longs = {};
    private double[] doubles = {};
    private boolean[] booleans = {};

    Converter(Field.Leaf leaf, Scratch scratch) {
        this.leaf = leaf;
        this.type = leaf.type();
        this.scratch = scratch;
        this.memory = scratch.memory();
    }

    /** The values have a slot for each null. */
    Column toColumn(Values values, boolean @Nullable [] nulls) {
        long[] words = values.words;
        return switch (leaf.conversion()) {
            case NONE -> asStored(values, nulls);
            case UNSIGNED ->
                leaf.physical() == org.apache.parquet.format.Type.INT32
                        ? ofLongs(values, nulls, row -> words[row] & 0xFFFF_FFFFL)
                        : ofUnsignedLongs(values, nulls);
            case MILLIS -> ofLongs(values, nulls, row -> Math.multiplyExact(words[row], 1000));
            case NANOS -> ofLongs(values, nulls, row -> Math.floorDiv(words[row], 1000));
            case INT96 -> ofLongs(values, nulls, row -> microsOfInt96(fixed(values, row, 12)));
            case DECIMAL_BYTES -> ofDecimalBytes(values, nulls);
            case FLOAT16 ->
                ofDoubles(
                        values, nulls, row -> halfToDouble(fixed(values, row, 2).getShort()));
            case UUID -> ofObjects(values, nulls, row -> uuid(fixed(values, row, 16)));
            case INTERVAL -> ofObjects(values, nulls, row -> interval(fixed(values, row, 12)));
        };
    }

    private Column asStored(Values values, boolean @Nullable [] nulls) {
        long[] words = values.words;
        return switch (leaf.physical()) {
            case INT32, INT64 -> Column.ofLongs(memory, type, words, nulls, values.count);
            case FLOAT -> ofDoubles(values, nulls, row -> Float.intBitsToFloat((int) words[row]));
            case DOUBLE -> {
                doubles = scratch.fit(doubles, values.count);
                for (int row = 0; row < values.count; row++) {
                    doubles[row] = Double.longBitsToDouble(words[row]);
                }
                yield Column.ofDoubles(memory, type, doubles, nulls, values.count);
            }
            case BOOLEAN -> {
                booleans = scratch.fit(booleans, values.count);
                for (int row = 0; row < values.count; row++) {
                    booleans[row] = words[row] != 0;
                }
                yield Column.ofBooleans(memory, booleans, nulls, values.count);
            }
            case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY ->
                Column.ofBytes(memory, type, values.bytes, values.offsets, nulls, values.count);
        };
    }

    private Column ofUnsignedLongs(Values values, boolean @Nullable [] nulls) {
        return Arrays.stream(values.words, 0, values.count).allMatch(word -> word >= 0)
                ? Column.ofLongs(memory, type, values.words, nulls, values.count)
                : ofObjects(values, nulls, row -> new BigDecimal(Long.toUnsignedString(values.words[row])));
    }

    /** Most decimals fit a long, however many bytes they were given. */
    private Column ofDecimalBytes(Values values, boolean @Nullable [] nulls) {
        longs = scratch.fit(longs, values.count);
        boolean fit = true;
        for (int row = 0; row < values.count && fit; row++) {
            int start = values.offsets[row];
            int end = values.offsets[row + 1];
            long value = start < end ? values.bytes[start] : 0;
            for (int at = start + 1; at < end; at++) {
                fit &= value << Byte.SIZE >> Byte.SIZE == value;
                value = (value << Byte.SIZE) | (values.bytes[at] & 0xFF);
            }
            longs[row] = value;
        }
        return fit
                ? Column.ofLongs(memory, type, longs, nulls, values.count)
                : ofObjects(values, nulls, row -> decimal(values, row));
    }

    private BigDecimal decimal(Values values, int row) {
        BigInteger unscaled = new BigInteger(values.bytes, values.offsets[row], values.length(row));
        BadPageException.check(unscaled.bitLength() < 128, "a decimal has more digits than its type");
        return new BigDecimal(unscaled, type.scale());
    }

    private Column ofLongs(Values values, boolean @Nullable [] nulls, IntToLongFunction valueAt) {
        longs = scratch.fit(longs, values.count);
        for (int row = 0; row < values.count; row++) {
            longs[row] = nulls != null && nulls[row] ? 0 : valueAt.applyAsLong(row);
        }
        return Column.ofLongs(memory, type, longs, nulls, values.count);
    }

    private Column ofDoubles(Values values, boolean @Nullable [] nulls, IntToDoubleFunction valueAt) {
        doubles = scratch.fit(doubles, values.count);
        for (int row = 0; row < values.count; row++) {
            doubles[row] = nulls != null && nulls[row] ? 0 : valueAt.applyAsDouble(row);
        }
        return Column.ofDoubles(memory, type, doubles, nulls, values.count);
    }

    private Column ofObjects(Values values, boolean @Nullable [] nulls, IntFunction<Object> valueAt) {
        List<@Nullable Object> objects = new ArrayList<>(values.count);
        for (int row = 0; row < values.count; row++) {
            objects.add(nulls != null && nulls[row] ? null : valueAt.apply(row));
        }
        return Column.of(memory, type, objects);
    }

    private static ByteBuffer fixed(Values values, int row, int length) {
        BadPageException.check(values.length(row) == length, "a value does not have its type's length");
        return ByteBuffer.wrap(values.bytes, values.offsets[row], length).order(LITTLE_ENDIAN);
    }

    /** It may overflow on purpose: Spark's writer does for far years, and this undoes that. */
    private static long microsOfInt96(ByteBuffer value) {
        return Math.floorDiv(value.getLong(), 1000) + (value.getInt() - JULIAN_DAY_OF_1970) * MICROS_PER_DAY;
    }

    private static double halfToDouble(short bits) {
        int exponent = (bits >> 10) & 0x1F;
        int fraction = bits & 0x3FF;
        double magnitude = switch (exponent) {
            case 0 -> Math.scalb((double) fraction, -24);
            case 0x1F -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
            default -> Math.scalb((double) (0x400 | fraction), exponent - 25);
        };
        return bits < 0 ? -magnitude : magnitude;
    }

    private static String uuid(ByteBuffer value) {
        value.order(ByteOrder.BIG_ENDIAN);
        return new UUID(value.getLong(), value.getLong()).toString();
    }

    private static Interval interval(ByteBuffer value) {
        return new Interval(value.getInt(), value.getInt(), 1000 * Integer.toUnsignedLong(value.getInt()));
    }
}
