package dev.sluice.exchange;

import dev.sluice.batch.Batch;
import java.util.List;

/** The answer to a {@link PageRequest}. Whoever receives it closes it or passes it on. Immutable. */
public final class Pages implements AutoCloseable {
    private final List<Batch> batches;
    private final long nextPageBytes;
    private final boolean last;

    private Pages(List<Batch> batches, long nextPageBytes, boolean last) {
        this.batches = List.copyOf(batches);
        this.nextPageBytes = nextPageBytes;
        this.last = last;
    }

    /** Takes over the batches. */
    public static Pages of(List<Batch> batches, long nextPageBytes, boolean last) {
        return new Pages(batches, nextPageBytes, last);
    }

    /** Consecutive pages from the one asked for; perhaps none. */
    public List<Batch> batches() {
        return batches;
    }

    /** The {@link PageRequest#maxBytes} that the page after these needs, or 0 if it is not there yet. */
    public long nextPageBytes() {
        return nextPageBytes;
    }

    /** Whether no page will ever follow these. */
    public boolean isLast() {
        return last;
    }

    /** Closes the batches that were not passed on. */
    @Override
    public void close() {
        batches.forEach(Batch::close);
    }

    @Override
    public String toString() {
        return batches.size() + (last ? " last pages" : " pages");
    }
}
