package dev.sluice.formats.internal.storage;

import dev.sluice.memory.MemoryCharge;
import java.util.concurrent.atomic.AtomicBoolean;

/** One use of an array of a {@link Recycler}. Thread-safe. */
public final class HeapBuffer implements AutoCloseable {
    private final Recycler recycler;
    private final Charged charged;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** An array, and the charge that lasts as long as it is kept. */
    static final class Charged {
        final byte[] array;
        final MemoryCharge charge;

        Charged(byte[] array, MemoryCharge charge) {
            this.array = array;
            this.charge = charge;
        }
    }

    HeapBuffer(Recycler recycler, Charged charged) {
        this.recycler = recycler;
        this.charged = charged;
    }

    /** At least as long as was asked for. It may hold the scan's earlier bytes, so read only what was written. */
    public byte[] array() {
        return charged.array;
    }

    /** Nothing may touch the array after this. Does nothing the second time. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            recycler.takeBack(charged);
        }
    }
}
