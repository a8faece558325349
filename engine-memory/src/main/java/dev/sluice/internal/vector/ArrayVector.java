package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** Lists or maps: one more 32-bit offset than there are rows, and the elements that they point into. */
public final class ArrayVector extends FlatVector {
    private final Buffer offsets;
    private final FlatVector elements;

    public ArrayVector(Type type, int size, @Nullable Buffer validity, Buffer offsets, FlatVector elements) {
        super(type, size, validity);
        this.offsets = offsets;
        this.elements = elements;
    }

    /** Borrowed. */
    public FlatVector elements() {
        return elements;
    }

    /** The address of the offsets. */
    public long offsets() {
        return offsets.address();
    }

    /** The position of a list's first element in {@link #elements}. */
    public int startAt(int position) {
        return Memory.intAt(offsets.address(), position);
    }

    public int lengthAt(int position) {
        return startAt(position + 1) - startAt(position);
    }

    @Override
    public long bytes() {
        return (long) Integer.BYTES * size() + elements.bytes();
    }

    @Override
    void freeValues() {
        offsets.close();
        elements.close();
    }
}
