package dev.sluice.internal.exchange;

import dev.sluice.internal.vector.Block;

/** Gives whole blocks to the consumers in turn. With one consumer, that is a gather. */
final class RoundRobinPartitioner implements Partitioner {
    private int next;

    /** Producers start at different consumers, so that short inputs are spread too. */
    RoundRobinPartitioner(int producer) {
        this.next = producer;
    }

    @Override
    public void partition(Block block, int consumers, Destinations destinations) {
        int consumer = next % consumers;
        next = consumer + 1;
        destinations.send(consumer, block);
    }
}
