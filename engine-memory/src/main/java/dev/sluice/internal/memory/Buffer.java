package dev.sluice.internal.memory;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A run of off-heap bytes, charged to a pool until its last reference is closed. */
public final class Buffer extends RefCounted {
    /** Null for a {@link #part}, which is charged as its whole. */
    private final @Nullable Pool pool;

    private final Page memory;
    private final long address;
    private final long capacity;

    /** Whether someone outside the engine may hold the memory too, so that it must never be reused. */
    private volatile boolean shared;

    Buffer(@Nullable Pool pool, Page memory, boolean adopted) {
        this.pool = pool;
        this.memory = memory;
        this.address = memory.address;
        this.capacity = memory.size;
        this.shared = adopted;
        if (Memory.CHECKED) {
            LiveRanges.add(address, capacity);
        }
    }

    public long address() {
        return address;
    }

    /** The usable bytes, which may be more than were asked for. */
    public long capacity() {
        return capacity;
    }

    public Buffer retain() {
        addReference();
        return this;
    }

    /** Some of these bytes as a buffer of their own, which keeps this one alive. */
    public Buffer part(long offset, long bytes) {
        Objects.checkFromIndexSize(offset, bytes, capacity);
        addReference();
        return new Buffer(null, new Page(address + offset, bytes, page -> close()), false);
    }

    /** A reference to the memory that may outlive this buffer, and with it the charge to the pool. */
    public Page lend() {
        shared = true;
        return memory.retain();
    }

    @Override
    protected void free() {
        if (Memory.CHECKED) {
            LiveRanges.remove(address, capacity);
        }
        if (pool == null) {
            memory.close();
        } else if (shared) {
            memory.close();
            pool.uncharge(capacity);
        } else {
            pool.takeBack(memory);
        }
    }
}
