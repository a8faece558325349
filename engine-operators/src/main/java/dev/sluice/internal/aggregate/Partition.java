package dev.sluice.internal.aggregate;

import dev.sluice.internal.vector.Block;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;

/**
 * State blocks that share no key with those of any other partition. It owns them. One thread at a time.
 */
final class Partition implements AutoCloseable {
    private final int depth;
    private final Deque<Block> blocks = new ArrayDeque<>(1);
    private long rows;

    /** A partition of rows that were split {@code depth} times. */
    Partition(int depth) {
        this.depth = depth;
    }

    int depth() {
        return depth;
    }

    long rows() {
        return rows;
    }

    boolean isEmpty() {
        return blocks.isEmpty();
    }

    void add(Block block) {
        blocks.add(block);
        rows += block.rowCount();
    }

    /** Takes over the blocks of another. */
    void takeAll(Partition other) {
        blocks.addAll(other.blocks);
        rows += other.rows;
        other.blocks.clear();
        other.rows = 0;
    }

    /** Offers the first block, and drops it if it is accepted. */
    void offerFirst(Predicate<Block> consumer) {
        if (consumer.test(blocks.getFirst())) {
            try (Block consumed = blocks.removeFirst()) {
                rows -= consumed.rowCount();
            }
        }
    }

    @Override
    public void close() {
        blocks.forEach(Block::close);
        blocks.clear();
        rows = 0;
    }
}
