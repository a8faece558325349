package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** Builds a {@link FixedVector}. Decimals stay 8 bytes wide until one needs 16. */
public final class FixedBuilder extends VectorBuilder {
    private final GrowingBuffer values;
    private int width;

    public FixedBuilder(Pool pool, Type type) {
        super(pool, type);
        this.values = new GrowingBuffer(pool);
        this.width = Layout.widthOf(type);
    }

    @Override
    public void expect(int rows) {
        values.ensure((long) width * rows);
    }

    public void appendLong(long value) {
        expect(size() + 1);
        Lanes.set(values.address(), width, size(), value);
        added(1);
    }

    public void appendDouble(double value) {
        appendLong(width == Double.BYTES ? Double.doubleToRawLongBits(value) : Float.floatToRawIntBits((float) value));
    }

    public void appendWide(long high, long low) {
        if (Int128.fitsLong(high, low)) {
            appendLong(low);
            return;
        }
        widen();
        appendLong(low);
        Memory.putLong(values.address() + (long) width * size() - Long.BYTES, high);
    }

    @Override
    public long bytes() {
        return (long) width * size();
    }

    @Override
    void appendPlaceholder() {
        appendLong(0);
    }

    @Override
    void appendValue(FlatVector vector, int position) {
        FixedVector fixed = (FixedVector) vector;
        appendWide(fixed.highAt(position), fixed.longAt(position));
    }

    @Override
    void appendValues(Decoded rows) {
        FixedVector source = (FixedVector) rows.base();
        if (source.isWide()) {
            super.appendValues(rows);
            return;
        }
        int count = rows.count();
        expect(size() + count);
        long end = values.address() + bytes();
        if (source.width() == width && Rows.isDense(rows.positions())) {
            Memory.copy(source.address(), end, (long) width * count);
        } else if (source.width() == Long.BYTES && width == Long.BYTES) {
            Lanes.gatherLongs(source.address(), rows.positions(), count, end);
        } else {
            Lanes.write(rows.longs(), count, end, width);
        }
        added(count);
    }

    @Override
    void prepareValues() {
        values.ensure(1);
    }

    @Override
    FlatVector take(@Nullable Buffer nulls) {
        Buffer buffer = values.take();
        FixedVector vector = new FixedVector(type(), size(), nulls, buffer, buffer.address(), width);
        width = Layout.widthOf(type());
        return vector;
    }

    @Override
    void closeValues() {
        values.close();
    }

    private void widen() {
        if (width < Int128.BYTES) {
            long address = values.ensure((long) Int128.BYTES * size());
            for (int row = size() - 1; row >= 0; row--) {
                Lanes.set(address, Int128.BYTES, row, Lanes.get(address, width, row));
            }
            width = Int128.BYTES;
        }
    }
}
