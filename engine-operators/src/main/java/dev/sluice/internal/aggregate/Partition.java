package dev.sluice.internal.aggregate;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.spill.BlockFile;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A queue of state blocks that share no key with those of any other partition. It owns them. The oldest may be on disk,
 * and come back one at a time. One thread at a time, which passes the context of the operator that it runs.
 */
final class Partition implements AutoCloseable {
    private final int depth;

    // The queue, from front to back: a block that is being consumed, the files, and the blocks in memory.
    private @Nullable Block head;
    private final Deque<Spilled> files = new ArrayDeque<>(0);
    private final Deque<Block> blocks = new ArrayDeque<>(1);

    private long rows;
    private long bytes;

    /** A file, of which the blocks before {@code next} have been read back. */
    private static final class Spilled {
        final OperatorContext writer;
        final BlockFile file;
        int next;

        Spilled(OperatorContext writer, RowType type) {
            this.writer = writer;
            this.file = BlockFile.of(writer.newSpillFile(type));
        }
    }

    /** A partition of rows that were split {@code depth} times. */
    Partition(int depth) {
        this.depth = depth;
    }

    static long bytesToSpill(Iterable<Partition> partitions) {
        long total = 0;
        for (Partition partition : partitions) {
            total += partition.bytes;
        }
        return total;
    }

    /** Spills a block of the first partition that has one; returns false if none has. */
    static boolean spillBlock(OperatorContext context, Iterable<Partition> partitions) {
        for (Partition partition : partitions) {
            if (partition.spillBlock(context)) {
                return true;
            }
        }
        return false;
    }

    int depth() {
        return depth;
    }

    long rowsInMemory() {
        return rows;
    }

    long bytesToSpill() {
        return bytes;
    }

    /** The most that the first block takes. It must not be empty. */
    long nextBlockBytes() {
        if (head != null) {
            return head.bytes();
        }
        return files.isEmpty()
                ? blocks.getFirst().bytes()
                : files.getFirst().file.largestBlockBytes();
    }

    boolean isEmpty() {
        return head == null && files.isEmpty() && blocks.isEmpty();
    }

    /** Takes over a block, if there is one. */
    void add(@Nullable Block block) {
        if (block != null) {
            blocks.add(block);
            rows += block.rowCount();
            bytes += block.bytes();
        }
    }

    /** Takes over all that another has. */
    void takeAll(Partition other) {
        files.addAll(other.files);
        other.files.clear();
        takeInMemory(other);
    }

    /** Takes over what another has in memory. */
    void takeInMemory(Partition other) {
        add(other.head);
        other.head = null;
        blocks.addAll(other.blocks);
        rows += other.rows;
        bytes += other.bytes;
        other.forgetBlocks();
    }

    /** Hands over the first block, or returns null if the memory for it must be waited for. It must not be empty. */
    @Nullable
    Block tryTake(OperatorContext context) {
        if (head != null) {
            Block taken = head;
            head = null;
            return taken;
        }
        Spilled first = files.peekFirst();
        if (first == null) {
            return removeFirstBlock();
        }
        if (!context.reserve(nextBlockBytes())) {
            return null;
        }
        if (first.next == first.file.blockCount() - 1) {
            try (BlockFile last = files.removeFirst().file) {
                return last.read(first.next, Pool.of(context.memory()));
            }
        }
        return first.file.read(first.next++, Pool.of(context.memory()));
    }

    /** Offers the first block, or its first {@code maxRows}, and drops what is accepted. It must not be empty. */
    void offerFirst(OperatorContext context, int maxRows, Predicate<Block> consumer) {
        Block first = tryTake(context);
        head = first;
        if (first == null) {
            return;
        }
        int count = Math.min(maxRows, first.rowCount());
        try (Block offered = count == first.rowCount() ? first.share() : first.slice(0, count)) {
            if (consumer.test(offered)) {
                head = count == first.rowCount() ? null : first.slice(count, first.rowCount() - count);
                first.close();
            }
        }
    }

    /** Moves the oldest block in memory to disk; returns false if there is none. */
    boolean spillBlock(OperatorContext context) {
        if (blocks.isEmpty()) {
            return false;
        }
        try (Block block = removeFirstBlock()) {
            // What is written counts in the stats of the operator that made the file.
            if (files.isEmpty() || files.getLast().writer != context) {
                files.add(new Spilled(context, block.type()));
            }
            files.getLast().file.append(block, Pool.of(context.memory()));
        }
        return true;
    }

    @Override
    public void close() {
        if (head != null) {
            head.close();
            head = null;
        }
        blocks.forEach(Block::close);
        forgetBlocks();
        files.forEach(spilled -> spilled.file.close());
        files.clear();
    }

    private Block removeFirstBlock() {
        Block block = blocks.removeFirst();
        rows -= block.rowCount();
        bytes -= block.bytes();
        return block;
    }

    private void forgetBlocks() {
        blocks.clear();
        rows = 0;
        bytes = 0;
    }
}
