package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Pool;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** Builds an {@link ArrayVector}: append a list's values to {@link #elements}, then call {@link #endList}. */
public final class ArrayBuilder extends VectorBuilder {
    private final Offsets offsets;
    private final VectorBuilder elements;

    public ArrayBuilder(Pool pool, Type type) {
        super(pool, type);
        this.offsets = new Offsets(pool);
        this.elements = VectorBuilder.of(pool, type.element());
    }

    public VectorBuilder elements() {
        return elements;
    }

    public void endList() {
        offsets.setEnd(size(), elements.size());
        added(1);
    }

    @Override
    public void expect(int rows) {
        offsets.expect(rows);
    }

    @Override
    public long bytes() {
        return (long) Integer.BYTES * size() + elements.bytes();
    }

    @Override
    void appendPlaceholder() {
        endList();
    }

    @Override
    void appendValue(FlatVector vector, int position) {
        ArrayVector source = (ArrayVector) vector;
        Offsets.checked((long) elements.size() + source.lengthAt(position));
        for (int at = source.startAt(position), end = source.startAt(position + 1); at < end; at++) {
            elements.append(source.elements(), at);
        }
        endList();
    }

    @Override
    void prepareValues() {
        offsets.expect(0);
        elements.prepare();
    }

    @Override
    FlatVector take(@Nullable Buffer nulls) {
        return new ArrayVector(type(), size(), nulls, offsets.take(), elements.build());
    }

    @Override
    void closeValues() {
        offsets.close();
        elements.close();
    }
}
