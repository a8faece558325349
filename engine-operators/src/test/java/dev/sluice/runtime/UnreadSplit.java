package dev.sluice.runtime;

import dev.sluice.connector.Split;
import java.util.concurrent.atomic.AtomicInteger;

/** A split that no table can read, and that counts how often it is discarded. */
final class UnreadSplit implements Split {
    private final AtomicInteger discards = new AtomicInteger();

    @Override
    public void discard() {
        discards.incrementAndGet();
    }

    int discards() {
        return discards.get();
    }
}
