package dev.sluice.internal.aggregate;

import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.group.KeyHasher;
import dev.sluice.internal.memory.Hash;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BlockBuilder;
import dev.sluice.internal.vector.Rows;
import dev.sluice.operator.OperatorContext;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Scatters the rows of state blocks over partitions by the hash of their keys. One thread. */
final class Partitioner implements AutoCloseable {
    /** The most partitions, and their number wherever the number of rows is not known. */
    static final int FANOUT = 64;

    /** What the first blocks of all partitions take together. */
    private static final long BLOCKS_BYTES = 4 << 20;

    /** Later blocks are larger: a cancelled task takes as long to close as it has buffers. */
    private static final int MAX_DOUBLINGS = 3;

    private final OperatorContext context;
    private final int[] keys;
    private final long mixer;
    private final int fanout;
    private final int blockRows;
    private final long maxBlockBytes;

    /** The most room that a block is given before its rows come. */
    private final long plannedBytes;

    private final List<Partition> partitions;
    private final List<BlockBuilder> builders;
    private final GroupMemory keyMemory;
    private final KeyHasher hasher;
    private final int[][] rows = new int[FANOUT][1];
    private final int[] counts = new int[FANOUT];
    private final int[] doublings = new int[FANOUT];
    private final int[] plannedRows = new int[FANOUT];
    private long bytesUnderWay;

    /** Each depth splits by other bits. About {@code expectedRows} will come, or more. */
    Partitioner(
            OperatorContext context,
            StateLayout layout,
            Thresholds thresholds,
            int depth,
            int fanout,
            long expectedRows) {
        Pool pool = Pool.of(context.memory());
        this.context = context;
        this.keys = layout.stateKeys;
        this.mixer = Hash.of(depth) | 1;
        this.fanout = fanout;
        this.keyMemory = new GroupMemory(pool);
        this.hasher = new KeyHasher(keyMemory, layout.keyTypes());
        this.plannedBytes = thresholds.tableBytes() / fanout;
        this.blockRows = thresholds.partitionBlockRows();
        this.maxBlockBytes = thresholds.partitionBlockBytes();
        Arrays.fill(plannedRows, (int) Math.min(blockRows, expectedRows / fanout * 9 / 8));
        this.partitions =
                Stream.generate(() -> new Partition(depth)).limit(fanout).toList();
        this.builders = Stream.generate(() -> new BlockBuilder(pool, layout.stateType()))
                .limit(fanout)
                .toList();
    }

    /** The partitions, which lack their last rows until {@link #finish}. */
    List<Partition> partitions() {
        return partitions;
    }

    /** Copies a block's rows; returns false, having done nothing, if the memory for them must be waited for. */
    boolean tryAdd(Block states) {
        long rowBytes = states.bytes() / Math.max(1, states.rowCount()) + 1;
        // Builders start with room to spare or grow by doubling, and all at about the same time.
        if (!context.reserve(2 * states.bytes() + Math.max(bytesUnderWay, bytesToStart(rowBytes)))) {
            return false;
        }
        assign(states);
        for (int partition = 0; partition < fanout; partition++) {
            if (counts[partition] > 0) {
                append(states, partition, rowBytes);
            }
        }
        return true;
    }

    /** After this it holds nothing but the partitions. */
    List<Partition> finish() {
        for (int partition = 0; partition < fanout; partition++) {
            endBlock(partition);
        }
        keyMemory.close();
        // Only a spill is followed by more rows, and then memory is scarce.
        Arrays.fill(plannedRows, 0);
        return partitions;
    }

    long bytesToSpill() {
        return bytesUnderWay + Partition.bytesToSpill(partitions);
    }

    /** Spills a block, ending those under way if it must; returns false if there is none. */
    boolean spillBlock() {
        return Partition.spillBlock(context, partitions) || Partition.spillBlock(context, finish());
    }

    @Override
    public void close() {
        keyMemory.close();
        builders.forEach(BlockBuilder::close);
        partitions.forEach(Partition::close);
    }

    private long bytesToStart(long rowBytes) {
        long bytes = 0;
        for (int partition = 0; partition < fanout; partition++) {
            bytes += builders.get(partition).rowCount() == 0 ? rowBytes * rowsToStart(partition, rowBytes) : 0;
        }
        return bytes;
    }

    private int rowsToStart(int partition, long rowBytes) {
        return (int) Math.min(plannedRows[partition], plannedBytes / rowBytes);
    }

    private void assign(Block states) {
        int count = states.rowCount();
        scatter(hasher.hash(states, keys, Rows.all(count), count), count);
    }

    private void scatter(long[] hashes, int count) {
        Arrays.fill(counts, 0);
        for (int row = 0; row < count; row++) {
            int partition = (int) ((((hashes[row] * mixer) >>> Integer.SIZE) * fanout) >>> Integer.SIZE);
            int at = counts[partition]++;
            if (at == rows[partition].length) {
                rows[partition] = Arrays.copyOf(rows[partition], 2 * at);
            }
            rows[partition][at] = row;
        }
    }

    private void append(Block states, int partition, long rowBytes) {
        BlockBuilder builder = builders.get(partition);
        // Ending a block before it passes a power of two spares its buffers one more doubling.
        if (builder.rowCount() > 0
                && (builder.rowCount() + counts[partition] > blockRows << doublings[partition]
                        || builder.bytes()
                                > Math.min(maxBlockBytes, (BLOCKS_BYTES / fanout) << doublings[partition]))) {
            doublings[partition] = Math.min(MAX_DOUBLINGS, doublings[partition] + 1);
            plannedRows[partition] = Math.min(2 * builder.rowCount(), blockRows << doublings[partition]);
            endBlock(partition);
        }
        if (builder.rowCount() == 0) {
            builder.expectLike(states, rowsToStart(partition, rowBytes));
        }
        bytesUnderWay -= builder.bytes();
        builder.append(states, rows[partition], counts[partition]);
        bytesUnderWay += builder.bytes();
    }

    private void endBlock(int partition) {
        BlockBuilder builder = builders.get(partition);
        if (builder.rowCount() > 0) {
            bytesUnderWay -= builder.bytes();
            partitions.get(partition).add(builder.build());
            bytesUnderWay += builder.bytes();
        }
    }
}
