package dev.sluice.internal.spill;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.spill.SpillFile;
import dev.sluice.type.RowType;
import java.util.Arrays;
import java.util.function.LongConsumer;

/**
 * A spill file as built-in operators use it: blocks, end to end in one {@link PageChain}. Where each ends and its checksum
 * stay on the heap, 12 bytes a block, so nothing on disk is believed unchecked.
 *
 * <p>Thread-safe. Appends take turns on {@link #appending}; the monitor guards the index and is never held during I/O.
 */
public final class BlockFile implements SpillFile {
    private final RowType type;
    private final Pool batchPool;
    private final LongConsumer onWritten;
    private final PageChain pages;
    private final Object appending = new Object();

    private long[] ends = {};
    private int[] checksums = {};
    private int blockCount;
    private long rowCount;
    private long largestBlockBytes;
    private volatile boolean closed;

    BlockFile(PageChain pages, RowType type, Pool batchPool, LongConsumer onWritten) {
        this.pages = pages;
        this.type = type;
        this.batchPool = batchPool;
        this.onWritten = onWritten;
    }

    /** The file behind a public handle. */
    public static BlockFile of(SpillFile file) {
        return (BlockFile) file;
    }

    /** Writes a block of any encoding, which stays open. {@code pool} lends the room to flatten one column at a time. */
    public void append(Block block, Pool pool) {
        checkTypes(block);
        synchronized (appending) {
            checkOpen();
            long start = bytes();
            try (BlockOutput out = new BlockOutput(pages, start)) {
                BlockFormat.write(block, out, pool);
                long end = out.flush();
                index(end, out.checksum(), block.rowCount());
                onWritten.accept(end - start);
            }
        }
    }

    /** A block of flat vectors, which the caller owns. */
    public Block read(int index, Pool pool) {
        try (BlockInput in = locate(index)) {
            return BlockFormat.read(type, in, pool);
        }
    }

    public synchronized long rowCount() {
        return rowCount;
    }

    public synchronized int blockCount() {
        return blockCount;
    }

    /** The bytes written, which is about the memory that all blocks take when read back. */
    public synchronized long bytes() {
        return startOf(blockCount);
    }

    public synchronized long largestBlockBytes() {
        return largestBlockBytes;
    }

    @Override
    public void write(Batch batch) {
        try (Block block = Batches.take(batch)) {
            append(block, batchPool);
        }
    }

    @Override
    public int batchCount() {
        return blockCount();
    }

    @Override
    public Batch read(int index) {
        return Batches.wrap(read(index, batchPool));
    }

    /** Waits for an append under way, which would otherwise write to pages that another file has taken. */
    @Override
    public void close() {
        synchronized (appending) {
            closed = true;
            pages.release();
        }
    }

    private synchronized void index(long end, int checksum, int rows) {
        if (blockCount == ends.length) {
            int capacity = blockCount + blockCount / 2 + 4;
            ends = Arrays.copyOf(ends, capacity);
            checksums = Arrays.copyOf(checksums, capacity);
        }
        largestBlockBytes = Math.max(largestBlockBytes, end - startOf(blockCount));
        ends[blockCount] = end;
        checksums[blockCount++] = checksum;
        rowCount += rows;
    }

    private synchronized BlockInput locate(int index) {
        checkOpen();
        if (index < 0 || index >= blockCount) {
            throw new SluiceException(INVALID_ARGUMENT, "no batch " + index + " in a spill file of " + blockCount);
        }
        return new BlockInput(pages, startOf(index), ends[index], checksums[index]);
    }

    private long startOf(int index) {
        return index == 0 ? 0 : ends[index - 1];
    }

    /** The types say how to parse a block, and a checksum cannot tell that they were the wrong ones. */
    private void checkTypes(Block block) {
        boolean matches = block.type().size() == type.size();
        for (int i = 0; matches && i < type.size(); i++) {
            matches = block.column(i).type().equals(type.type(i));
        }
        if (!matches) {
            throw new SluiceException(
                    TYPE_MISMATCH, "a spill file of " + type + " cannot take rows of " + block.type());
        }
    }

    private void checkOpen() {
        if (closed) {
            throw closedError();
        }
    }

    static SluiceException closedError() {
        return new SluiceException(USE_AFTER_CLOSE, "this spill file is closed, or its task has ended");
    }
}
