package dev.sluice.exchange;

import dev.sluice.batch.Batch;
import java.util.List;

/**
 * The answer to a {@link PageRequest}. Whoever receives it closes it or passes it on.
 *
 * @param batches consecutive pages from the one asked for; perhaps none
 * @param nextPageBytes the {@code maxBytes} that the page after these needs, or 0 if it is not there yet
 * @param last whether no page will ever follow these
 */
public record Pages(List<Batch> batches, long nextPageBytes, boolean last) implements AutoCloseable {
    public Pages {
        batches = List.copyOf(batches);
    }

    @Override
    public void close() {
        batches.forEach(Batch::close);
    }
}
