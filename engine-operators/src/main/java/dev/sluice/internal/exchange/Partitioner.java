package dev.sluice.internal.exchange;

import dev.sluice.internal.vector.Block;

/** Decides which consumer gets each row. Each producer has its own. */
public interface Partitioner {
    /** Gives every row of a borrowed block to exactly one of {@code consumers} destinations. */
    void partition(Block block, int consumers, Destinations destinations);

    @FunctionalInterface
    interface Destinations {
        /** Borrows a block of at least one row. */
        void send(int consumer, Block rows);
    }
}
