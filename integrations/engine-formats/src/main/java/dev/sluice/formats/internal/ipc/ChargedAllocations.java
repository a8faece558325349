package dev.sluice.formats.internal.ipc;

import dev.sluice.memory.MemoryCharge;
import dev.sluice.memory.MemoryPool;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/**
 * An Arrow allocator for one job, which charges each request to a pool before it is met. For one thread at a time.
 *
 * <p>Closing this ends the charges but leaves the allocator open, which holds nothing itself: a batch that shares one of
 * its buffers has its own charge for it, and frees it whenever it is closed.
 */
final class ChargedAllocations implements AllocationListener, AutoCloseable {
    private final MemoryPool memory;
    private final List<MemoryCharge> charges = new ArrayList<>();

    /** Sizes are not rounded up, so no offset can reach bytes that were never written. */
    private final BufferAllocator allocator = new RootAllocator(this, Long.MAX_VALUE, size -> size);

    ChargedAllocations(MemoryPool memory) {
        this.memory = memory;
    }

    BufferAllocator allocator() {
        return allocator;
    }

    @Override
    public void onPreAllocation(long size) {
        charges.add(memory.charge(size));
    }

    @Override
    public void close() {
        charges.forEach(MemoryCharge::close);
        charges.clear();
    }
}
