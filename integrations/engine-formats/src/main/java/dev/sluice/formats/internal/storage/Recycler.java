package dev.sluice.formats.internal.storage;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;

import dev.sluice.error.SluiceException;
import dev.sluice.formats.internal.storage.HeapBuffer.Charged;
import dev.sluice.memory.MemoryCharge;
import dev.sluice.memory.MemoryPool;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The large arrays of one scan of one task. Thread-safe.
 *
 * <p>A fresh array of a megabyte costs as much to zero and collect as to fill, so some are kept between uses. They stay
 * charged meanwhile, and nobody else can have them freed, so they are a small part of the limit.
 */
public final class Recycler implements AutoCloseable {
    private static final int MIN_RECYCLED = 16 << 10;
    private static final int MAX_RECYCLED = 16 << 20;
    private static final int MAX_IDLE_ARRAYS = 128;
    private static final long MAX_IDLE_BYTES = 32 << 20;
    private static final int IDLE_SHARES_IN_LIMIT = 32;

    // Guarded by this. The newest is first, as it is the likeliest to be in a cache.
    private final Deque<Charged> idle = new ArrayDeque<>();
    private long idleBytes;
    private long maxIdleBytes;

    public Recycler(long memoryLimit) {
        this.maxIdleBytes = Math.min(MAX_IDLE_BYTES, memoryLimit / IDLE_SHARES_IN_LIMIT);
    }

    /** The size of the array for this length: one of four for each power of two, which wastes less than a quarter. */
    static int capacity(int length) {
        int step = isRecycled(length) ? Integer.highestOneBit(length) / 4 : 1;
        return (length + step - 1) & -step;
    }

    /** An idle array, which needs no new charge, if one fits. */
    synchronized @Nullable HeapBuffer reuse(int length) {
        int capacity = capacity(length);
        for (Iterator<Charged> each = idle.iterator(); each.hasNext(); ) {
            Charged charged = each.next();
            if (charged.array.length == capacity) {
                each.remove();
                idleBytes -= capacity;
                return new HeapBuffer(this, charged);
            }
        }
        return null;
    }

    /** A new array. Throws {@code MEMORY_LIMIT} if the pool or the heap has no room. */
    HeapBuffer allocate(MemoryPool memory, int length) {
        int capacity = capacity(length);
        MemoryCharge charge = memory.charge(capacity);
        try {
            return new HeapBuffer(this, new Charged(new byte[capacity], charge));
        } catch (OutOfMemoryError e) {
            charge.close();
            throw new SluiceException(
                    MEMORY_LIMIT, "the Java heap has no room for a buffer of " + length + " bytes", e);
        }
    }

    synchronized void takeBack(Charged charged) {
        if (isRecycled(charged.array.length) && charged.array.length <= maxIdleBytes) {
            idle.addFirst(charged);
            idleBytes += charged.array.length;
            trim();
        } else {
            charged.charge.close();
        }
    }

    /** Frees the idle arrays. Those in use are freed when they come back. */
    @Override
    public synchronized void close() {
        maxIdleBytes = 0;
        trim();
    }

    private void trim() {
        while (idleBytes > maxIdleBytes || idle.size() > MAX_IDLE_ARRAYS) {
            Charged oldest = idle.removeLast();
            idleBytes -= oldest.array.length;
            oldest.charge.close();
        }
    }

    private static boolean isRecycled(int length) {
        return length >= MIN_RECYCLED && length <= MAX_RECYCLED;
    }
}
