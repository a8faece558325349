package dev.sluice.internal.memory;

import org.jspecify.annotations.Nullable;

/** A buffer that doubles on demand and allocates nothing until then. Its address changes as it grows. One thread. */
public final class GrowingBuffer implements AutoCloseable {
    private final Pool pool;
    private @Nullable Buffer buffer;
    private long address;
    private long capacity;

    public GrowingBuffer(Pool pool) {
        this.pool = pool;
    }

    public long address() {
        return address;
    }

    public long capacity() {
        return capacity;
    }

    /** Makes room for {@code bytes} in all, keeping the contents; returns the address. */
    public long ensure(long bytes) {
        if (bytes > capacity) {
            grow(bytes);
        }
        return address;
    }

    /** Like {@link #ensure}, and sets every byte that it adds to {@code filler}. */
    public long ensureFilled(long bytes, byte filler) {
        long before = capacity;
        if (bytes > before) {
            grow(bytes);
            Memory.fill(address + before, capacity - before, filler);
        }
        return address;
    }

    /** What to reserve before {@code ensure(bytes)}: nothing, or the whole new buffer, as both exist for a moment. */
    public long bytesToEnsure(long bytes) {
        return bytes > capacity ? nextCapacity(bytes) : 0;
    }

    /** Hands the memory over and starts again from nothing. */
    public Buffer take() {
        Buffer taken = buffer != null ? buffer : pool.allocate(0);
        forget();
        return taken;
    }

    @Override
    public void close() {
        if (buffer != null) {
            buffer.close();
        }
        forget();
    }

    private long nextCapacity(long bytes) {
        return Math.max(bytes, 2 * capacity);
    }

    private void grow(long bytes) {
        buffer = buffer == null ? pool.allocate(bytes) : pool.grow(buffer, capacity, nextCapacity(bytes));
        address = buffer.address();
        capacity = buffer.capacity();
    }

    private void forget() {
        buffer = null;
        address = 0;
        capacity = 0;
    }
}
