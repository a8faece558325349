package dev.sluice.internal.join.table;

import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Pool;
import org.jspecify.annotations.Nullable;

/** Pool memory whose size is known before it is allocated, so that a whole table can be reserved for at once. */
public final class Region implements AutoCloseable {
    private final long bytes;
    private @Nullable Buffer buffer;
    private long address;

    public Region(long bytes) {
        this.bytes = bytes;
    }

    public long bytes() {
        return bytes;
    }

    /** The contents are undefined. */
    public void allocate(Pool pool) {
        buffer = pool.allocate(bytes);
        address = buffer.address();
    }

    public long address() {
        return address;
    }

    /** May be called at any point, and again. */
    @Override
    public void close() {
        if (buffer != null) {
            buffer.close();
            buffer = null;
        }
    }
}
