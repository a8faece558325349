package dev.sluice.internal.driver;

import dev.sluice.memory.MemoryPool;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The running figures of one operator in one driver. That driver writes them with no fence, so another thread reads
 * values that may lag, and exact ones once the task is complete.
 */
public final class Tally {
    public long inputRows;
    public long inputBatches;
    public long outputRows;
    public long outputBatches;
    public long splitsRead;
    public long nanos;
    public long blockedNanos;

    /** Null in a sum, which has its own peak. */
    private final @Nullable MemoryPool memory;

    private long summedPeakBytes;

    /** Added to by any thread that writes to one of the operator's spill files. */
    private volatile long spilledBytes;

    /** Made by the first count. */
    private volatile Map<String, AtomicLong> counters = Map.of();

    Tally(@Nullable MemoryPool memory) {
        this.memory = memory;
    }

    /** The figures of earlier generations with those of one more. Its peak is that of the largest generation. */
    static Tally sum(@Nullable Tally earlier, List<Tally> generation) {
        long generationPeak = 0;
        for (Tally tally : generation) {
            generationPeak += tally.peakBytes();
        }
        Tally sum = new Tally(null);
        sum.summedPeakBytes = Math.max(generationPeak, earlier == null ? 0 : earlier.peakBytes());
        generation.forEach(sum::add);
        if (earlier != null) {
            sum.add(earlier);
        }
        return sum;
    }

    private void add(Tally other) {
        inputRows += other.inputRows;
        inputBatches += other.inputBatches;
        outputRows += other.outputRows;
        outputBatches += other.outputBatches;
        splitsRead += other.splitsRead;
        nanos += other.nanos;
        blockedNanos += other.blockedNanos;
        addSpilled(other.spilledBytes);
        other.counters.forEach((name, value) -> count(name, value.get()));
    }

    void count(String counter, long amount) {
        if (counters.isEmpty()) {
            counters = new ConcurrentHashMap<>(2);
        }
        counters.computeIfAbsent(counter, name -> new AtomicLong()).addAndGet(amount);
    }

    synchronized void addSpilled(long bytes) {
        spilledBytes += bytes;
    }

    public long spilledBytes() {
        return spilledBytes;
    }

    public long peakBytes() {
        return memory == null ? summedPeakBytes : memory.peakBytes();
    }

    public void addCountersTo(Map<String, Long> totals) {
        counters.forEach((name, value) -> totals.merge(name, value.get(), Long::sum));
    }
}
