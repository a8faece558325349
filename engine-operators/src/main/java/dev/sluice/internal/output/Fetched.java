package dev.sluice.internal.output;

import dev.sluice.batch.Batch;
import java.util.List;

/** The answer to a fetch: pages that the receiver closes, the size of the next one or 0, and whether they are the last. */
public record Fetched(List<Batch> pages, long nextPageBytes, boolean last) {
    static final Fetched NOTHING = new Fetched(List.of(), 0, false);

    public void close() {
        pages.forEach(Batch::close);
    }
}
