package dev.sluice.formats.internal.storage;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;

import dev.sluice.error.SluiceException;
import dev.sluice.memory.MemoryCharge;
import dev.sluice.memory.MemoryPool;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * An array that is charged to a pool while it is in use, and recycled after. Thread-safe.
 *
 * <p>A fresh array of a megabyte costs as much to zero and collect as to fill. Idle arrays are charged to nobody, so the
 * JVM keeps at most 64 MiB of them, and at most a sixteenth of its heap.
 */
public final class HeapBuffer implements AutoCloseable {
    private static final int MIN_RECYCLED = 16 << 10;
    private static final int MAX_RECYCLED = 16 << 20;
    private static final int MAX_IDLE_ARRAYS = 256;
    private static final long MAX_IDLE_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 16);

    // Guarded by the class. The newest is first, as it is the likeliest to be in a cache.
    private static final Deque<byte[]> idle = new ArrayDeque<>();
    private static long idleBytes;

    private final byte[] array;
    private final MemoryCharge charge;
    private final AtomicBoolean closed = new AtomicBoolean();

    private HeapBuffer(byte[] array, MemoryCharge charge) {
        this.array = array;
        this.charge = charge;
    }

    /** Throws {@code MEMORY_LIMIT} if the pool or the heap has no room. */
    public static HeapBuffer take(MemoryPool memory, int length) {
        int capacity = isRecycled(length) ? roundUp(length) : length;
        MemoryCharge charge = memory.charge(capacity);
        try {
            byte[] recycled = isRecycled(capacity) ? takeIdle(capacity) : null;
            return new HeapBuffer(recycled != null ? recycled : new byte[capacity], charge);
        } catch (OutOfMemoryError e) {
            charge.close();
            throw new SluiceException(
                    MEMORY_LIMIT, "the Java heap has no room for a buffer of " + length + " bytes", e);
        }
    }

    /** At least as long as was asked for. It may hold another query's bytes, so read only what was written. */
    public byte[] array() {
        return array;
    }

    /** Nothing may touch the array after this. Does nothing the second time. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            if (isRecycled(array.length)) {
                keepIdle(array);
            }
            charge.close();
        }
    }

    private static boolean isRecycled(int length) {
        return length >= MIN_RECYCLED && length <= MAX_RECYCLED;
    }

    /** To one of four sizes for each power of two, which wastes less than a quarter. */
    private static int roundUp(int length) {
        int step = Integer.highestOneBit(length) / 4;
        return (length + step - 1) & -step;
    }

    private static synchronized byte @Nullable [] takeIdle(int capacity) {
        for (Iterator<byte[]> each = idle.iterator(); each.hasNext(); ) {
            byte[] array = each.next();
            if (array.length == capacity) {
                each.remove();
                idleBytes -= capacity;
                return array;
            }
        }
        return null;
    }

    private static synchronized void keepIdle(byte[] array) {
        idle.addFirst(array);
        idleBytes += array.length;
        while (idleBytes > MAX_IDLE_BYTES || idle.size() > MAX_IDLE_ARRAYS) {
            idleBytes -= idle.removeLast().length;
        }
    }
}
