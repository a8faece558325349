package dev.sluice.internal.driver;

import dev.sluice.memory.MemoryPool;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The running figures of one operator in one driver. That driver writes them with no fence, so another thread reads
 * values that may lag, and exact ones once the task is complete.
 */
public final class Tally {
    public long inputRows;
    public long inputBatches;
    public long outputRows;
    public long outputBatches;
    public long nanos;
    public long blockedNanos;

    private final MemoryPool memory;
    private final Map<String, AtomicLong> counters = new ConcurrentHashMap<>();

    Tally(MemoryPool memory) {
        this.memory = memory;
    }

    void count(String counter, long amount) {
        counters.computeIfAbsent(counter, name -> new AtomicLong()).addAndGet(amount);
    }

    public long peakBytes() {
        return memory.peakBytes();
    }

    public void addCountersTo(Map<String, Long> totals) {
        counters.forEach((name, value) -> totals.merge(name, value.get(), Long::sum));
    }
}
