package dev.sluice.internal.sort;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.spill.BlockFile;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.TaskContext;

/** Sorted rows on disk, and how far they have been read. One thread at a time. */
final class Run implements AutoCloseable {
    private static final long MIN_BLOCK_BYTES = 4 << 10;
    private static final long MAX_BLOCK_BYTES = 64 << 10;
    private static final int BLOCKS_PER_LIMIT = 512;

    private final BlockFile file;
    private int mostBlockRows;
    private int nextBlock;
    private int rowsToSkip;
    private int lastBlockRows;

    Run(OperatorContext context, SortOrder order) {
        this.file = BlockFile.of(context.newSpillFile(order.type()));
    }

    /** The size to aim at for a block. It is small because a merge holds one of every run. */
    static long blockBytes(TaskContext task) {
        return Math.max(MIN_BLOCK_BYTES, Math.min(MAX_BLOCK_BYTES, task.memoryLimit() / BLOCKS_PER_LIMIT));
    }

    /** Writes a borrowed block. */
    void append(Block block, Pool pool) {
        file.append(block, pool);
        mostBlockRows = Math.max(mostBlockRows, block.rowCount());
    }

    long bytes() {
        return file.bytes();
    }

    /** The most that a merge holds for this run: a block, and a word for each of its rows. */
    long bytesToMerge() {
        return file.largestBlockBytes() + (long) Long.BYTES * mostBlockRows;
    }

    boolean hasNext() {
        return nextBlock < file.blockCount();
    }

    /** Hands over the next rows. */
    Block next(Pool pool) {
        try (Block block = file.read(nextBlock++, pool)) {
            int skipped = rowsToSkip;
            rowsToSkip = 0;
            lastBlockRows = block.rowCount();
            return skipped == 0 ? block.share() : block.slice(skipped, lastBlockRows - skipped);
        }
    }

    /** Makes the last {@code rows} of those that {@link #next} just gave come again. */
    void unread(int rows) {
        if (rows > 0) {
            nextBlock--;
            rowsToSkip = lastBlockRows - rows;
        }
    }

    @Override
    public void close() {
        file.close();
    }
}
