package dev.sluice.formats.internal.storage;

import dev.sluice.connector.BatchSource;
import dev.sluice.memory.MemoryPool;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Where one source gets its memory. For one thread at a time.
 *
 * <p>A charge cannot wait, nor make anyone spill. So a source asks here before it grows. If it is refused it ends its call,
 * the engine reserves the {@linkplain BatchSource#neededBytes needed bytes}, and the same question is then granted.
 */
public final class SourceMemory {
    /** What to wait for when there is nothing to wait for, but the source should end its call. */
    public static final CompletableFuture<?> PAUSE = CompletableFuture.completedFuture(null);

    private final MemoryPool pool;
    private final Recycler recycler;
    private final long allowance;
    private long unreserved;
    private long needed;

    /** Up to {@code allowance} bytes are granted between two reservations. */
    public SourceMemory(MemoryPool pool, Recycler recycler, long allowance) {
        this.pool = pool;
        this.recycler = recycler;
        this.allowance = allowance;
    }

    public MemoryPool pool() {
        return pool;
    }

    /** What was last refused; 0 once something is granted. */
    public long neededBytes() {
        return needed;
    }

    /** Whether this much may be charged now. */
    public boolean mayGrow(long bytes) {
        if (bytes <= needed) {
            unreserved = 0;
        } else if (bytes <= allowance - unreserved) {
            unreserved += bytes;
        } else {
            needed = bytes;
            return false;
        }
        needed = 0;
        return true;
    }

    /** A buffer, if the source {@link #mayGrow} by it and by {@code besides} bytes. */
    public @Nullable HeapBuffer tryTake(int length, long besides) {
        HeapBuffer idle = recycler.reuse(length);
        if (mayGrow(besides + (idle == null ? Recycler.capacity(length) : 0))) {
            return idle != null ? idle : recycler.allocate(pool, length);
        }
        if (idle != null) {
            idle.close();
        }
        return null;
    }

    /** A buffer that the source can do without, so nothing is reserved. Throws {@code MEMORY_LIMIT} if there is no room. */
    HeapBuffer take(int length) {
        HeapBuffer idle = recycler.reuse(length);
        return idle != null ? idle : recycler.allocate(pool, length);
    }
}
