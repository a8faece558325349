package dev.sluice.internal.vector;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Strings or binary values: one more 32-bit offset than there are rows, and the bytes that they point into. The first
 * offset need not be zero.
 *
 * <p>The offsets are always the engine's own. The bytes may be shared with the user, so no kernel may trust them to be
 * valid UTF-8 when it works out an address.
 */
public final class BytesVector extends FlatVector {
    private final Buffer offsets;
    private final Buffer data;
    private final long offsetsAddress;
    private final long dataAddress;

    public BytesVector(Type type, int size, @Nullable Buffer validity, Buffer offsets, Buffer data) {
        super(type, size, validity);
        this.offsets = offsets;
        this.data = data;
        this.offsetsAddress = offsets.address();
        this.dataAddress = data.address();
    }

    /** The address of the offsets. */
    public long offsets() {
        return offsetsAddress;
    }

    /** The address that offsets count from. */
    public long data() {
        return dataAddress;
    }

    /** Borrowed. */
    public Buffer buffer() {
        return data;
    }

    public long addressAt(int position) {
        return dataAddress + Memory.intAt(offsetsAddress, position);
    }

    public int lengthAt(int position) {
        return Memory.intAt(offsetsAddress, position + 1) - Memory.intAt(offsetsAddress, position);
    }

    @Override
    public long bytes() {
        return (long) Integer.BYTES * size() + addressAt(size()) - addressAt(0);
    }

    @Override
    void freeValues() {
        offsets.close();
        data.close();
    }
}
