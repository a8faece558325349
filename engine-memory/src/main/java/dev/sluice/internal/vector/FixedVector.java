package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Values of 1, 2, 4, 8 or 16 bytes each.
 *
 * <p>The width belongs to the vector, not to its type: integers of any type may be held in fewer bytes where they fit,
 * so two batches of one column can differ. A boolean is a byte, 0 or 1. Read as longs, floating-point values give
 * their bits. The values may be shared with the user, who can overwrite them, so they must never steer an address
 * unless they were first copied and checked.
 */
public final class FixedVector extends FlatVector {
    private final Buffer values;
    private final long address;
    private final int width;

    /** The first value is at {@code address}, inside {@code values}. */
    public FixedVector(Type type, int size, @Nullable Buffer validity, Buffer values, long address, int width) {
        super(type, size, validity);
        this.values = values;
        this.address = address;
        this.width = width;
    }

    /** A vector whose values its maker writes through {@link #address} before anyone else sees it. */
    public static FixedVector allocate(Pool pool, Type type, int width, boolean @Nullable [] nulls, int count) {
        Buffer values = pool.allocate((long) width * count);
        try {
            return new FixedVector(type, count, Bits.validity(pool, nulls, count), values, values.address(), width);
        } catch (RuntimeException e) {
            values.close();
            throw e;
        }
    }

    public static FixedVector ofLongs(Pool pool, Type type, long[] values, boolean @Nullable [] nulls, int count) {
        return ofLongs(pool, type, Layout.widthOf(type), values, nulls, count);
    }

    /** Every value that is not null must fit the width. */
    public static FixedVector ofLongs(
            Pool pool, Type type, int width, long[] values, boolean @Nullable [] nulls, int count) {
        FixedVector vector = allocate(pool, type, width, nulls, count);
        Lanes.write(values, count, vector.address, width);
        return vector;
    }

    public static FixedVector ofDoubles(Pool pool, Type type, double[] values, boolean @Nullable [] nulls, int count) {
        FixedVector vector = allocate(pool, type, Layout.widthOf(type), nulls, count);
        if (vector.width == Double.BYTES) {
            for (int i = 0; i < count; i++) {
                Memory.setDoubleAt(vector.address, i, values[i]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                Memory.setIntAt(vector.address, i, Float.floatToRawIntBits((float) values[i]));
            }
        }
        return vector;
    }

    /** A vector of 16-byte values. */
    public static FixedVector ofWide(
            Pool pool, Type type, long[] highs, long[] lows, boolean @Nullable [] nulls, int count) {
        FixedVector vector = allocate(pool, type, Int128.BYTES, nulls, count);
        for (int i = 0; i < count; i++) {
            Memory.putLong(vector.address + 16L * i, lows[i]);
            Memory.putLong(vector.address + 16L * i + Long.BYTES, highs[i]);
        }
        return vector;
    }

    /** The same vector, with its values copied to the start of a buffer, which it takes over. */
    public FixedVector copyTo(Buffer target) {
        Memory.copy(address, target.address(), bytes());
        return new FixedVector(type(), size(), shareValidity(), target, target.address(), width);
    }

    public int width() {
        return width;
    }

    /** Whether values take 16 bytes, so that {@link #longAt} gives only their low word. */
    public boolean isWide() {
        return width == Int128.BYTES;
    }

    public long address() {
        return address;
    }

    /** Borrowed. */
    public Buffer buffer() {
        return values;
    }

    public long longAt(int position) {
        return Lanes.get(address, width, position);
    }

    /** The high word of a value taken as 128 bits. */
    public long highAt(int position) {
        return isWide() ? Memory.getLong(address + 16L * position + Long.BYTES) : longAt(position) >> 63;
    }

    public double doubleAt(int position) {
        return width == Double.BYTES
                ? Memory.doubleAt(address, position)
                : Float.intBitsToFloat(Memory.intAt(address, position));
    }

    public void readLongs(int[] positions, int count, long[] out) {
        if (Rows.isDense(positions)) {
            Lanes.readDense(address, width, count, out);
        } else {
            Lanes.read(address, width, positions, count, out);
        }
    }

    public void readHighs(int[] positions, int count, long[] out) {
        if (isWide()) {
            Lanes.read(address + Long.BYTES, width, positions, count, out);
            return;
        }
        readLongs(positions, count, out);
        for (int i = 0; i < count; i++) {
            out[i] >>= 63;
        }
    }

    public void readDoubles(int[] positions, int count, double[] out) {
        if (width == Double.BYTES) {
            for (int i = 0; i < count; i++) {
                out[i] = Memory.doubleAt(address, positions[i]);
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[i] = Float.intBitsToFloat(Memory.intAt(address, positions[i]));
            }
        }
    }

    @Override
    public long bytes() {
        return (long) width * size();
    }

    @Override
    void freeValues() {
        values.close();
    }
}
