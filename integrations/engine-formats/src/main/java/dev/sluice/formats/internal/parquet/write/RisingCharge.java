package dev.sluice.formats.internal.parquet.write;

import dev.sluice.memory.MemoryCharge;
import dev.sluice.memory.MemoryPool;
import java.util.ArrayList;
import java.util.List;

/** A charge for something that grows until it is dropped whole. For one thread at a time. */
final class RisingCharge {
    private final MemoryPool memory;
    private final List<MemoryCharge> parts = new ArrayList<>();
    private long charged;

    RisingCharge(MemoryPool memory) {
        this.memory = memory;
    }

    void raiseTo(long bytes) {
        if (bytes > charged) {
            // A little more, so that the parts stay few.
            long more = Math.max(bytes - charged, charged / 32);
            parts.add(memory.charge(more));
            charged += more;
        }
    }

    void release() {
        parts.forEach(MemoryCharge::close);
        parts.clear();
        charged = 0;
    }
}
