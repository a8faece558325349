package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** Builds a {@link BytesVector}. */
public final class BytesBuilder extends VectorBuilder {
    private final Offsets offsets;
    private final GrowingBuffer data;
    private int end;

    public BytesBuilder(Pool pool, Type type) {
        super(pool, type);
        this.offsets = new Offsets(pool);
        this.data = new GrowingBuffer(pool);
    }

    @Override
    public void expect(int rows) {
        offsets.expect(rows);
    }

    /** Makes room for {@code bytes} more bytes of values. */
    public void expectBytes(long bytes) {
        data.ensure(Offsets.checked(end + bytes));
    }

    public void appendBytes(long address, int length) {
        Bytes.copy(address, appendUnwritten(length), length);
    }

    public void appendBytes(byte[] bytes, int offset, int length) {
        Memory.copy(bytes, offset, appendUnwritten(length), length);
    }

    /** Appends a value that the caller then writes, before the next append, at the address returned. */
    public long appendUnwritten(int length) {
        expectBytes(length);
        end += length;
        offsets.setEnd(size(), end);
        added(1);
        return data.address() + end - length;
    }

    @Override
    public long bytes() {
        return (long) Integer.BYTES * size() + end;
    }

    @Override
    void appendPlaceholder() {
        appendUnwritten(0);
    }

    @Override
    void appendValue(FlatVector vector, int position) {
        BytesVector source = (BytesVector) vector;
        appendBytes(source.addressAt(position), source.lengthAt(position));
    }

    @Override
    void appendValues(Decoded rows) {
        BytesVector source = (BytesVector) rows.base();
        int[] positions = rows.positions();
        int count = rows.count();
        if (Rows.isDense(positions)) {
            appendFirst(source, count);
            return;
        }
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += source.lengthAt(positions[i]);
        }
        expectBytes(total);
        long ends = offsets.expect(size() + count) + Integer.BYTES * (size() + 1L);
        long target = data.address();
        int at = end;
        for (int i = 0; i < count; i++) {
            int length = source.lengthAt(positions[i]);
            Bytes.copy(source.addressAt(positions[i]), target + at, length);
            at += length;
            Memory.setIntAt(ends, i, at);
        }
        end = at;
        added(count);
    }

    @Override
    void prepareValues() {
        offsets.expect(0);
        data.ensure(1);
    }

    @Override
    FlatVector take(@Nullable Buffer nulls) {
        end = 0;
        return new BytesVector(type(), size(), nulls, offsets.take(), data.take());
    }

    @Override
    void closeValues() {
        offsets.close();
        data.close();
    }

    /** The first rows of a vector lie side by side, so one copy moves them all. */
    private void appendFirst(BytesVector source, int count) {
        long sourceOffsets = source.offsets();
        int total = (int) (source.addressAt(count) - source.addressAt(0));
        expectBytes(total);
        long ends = offsets.expect(size() + count) + Integer.BYTES * (size() + 1L);
        Memory.copy(source.addressAt(0), data.address() + end, total);
        int shift = end - Memory.intAt(sourceOffsets, 0);
        for (int i = 0; i < count; i++) {
            Memory.setIntAt(ends, i, Memory.intAt(sourceOffsets, i + 1) + shift);
        }
        end += total;
        added(count);
    }
}
