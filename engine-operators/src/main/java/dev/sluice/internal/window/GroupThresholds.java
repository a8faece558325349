package dev.sluice.internal.window;

import dev.sluice.expression.SortKey;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.group.GroupTable;
import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.sort.KeyWords;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Drops rows that cannot be among the first of their group, so that a {@link TopNPerGroup} need not sort them.
 *
 * <p>For each group it keeps the lowest {@linkplain KeyWords first words} of the first order key that it has seen. A row
 * whose word is above that many is behind that many rows, whatever its other keys. Knowing less only lets more rows
 * through, so it spills by forgetting. It also forgets at a bound on its size, and stops there if it has been of little use.
 */
final class GroupThresholds extends BlockOperator {
    /** A new word is moved into place, which for a larger count costs more than it saves. */
    static final int MAX_COUNT = 128;

    private static final long MAX_BYTES = 16 << 20;

    private final int count;
    private final boolean countsTies;
    private final int[] keyChannels;
    private final int orderChannel;
    private final KeyWords orderKey;
    private final long maxBytes;
    private final GroupMemory memory;
    private final GroupTable table;
    private final Decoded decoded = new Decoded();

    /** For each group, how many words it has, and then room for {@link #count} in ascending order. */
    private final GrowingBuffer lowest;

    private int[] groups = {};
    private long[] words = {};
    private long droppedLessKept;
    private boolean stopped;

    /** The window has an order, and the count is from 1 to {@link #MAX_COUNT}. */
    GroupThresholds(OperatorContext context, RowType type, Window window, WindowFunctions ranking, int count) {
        super(context);
        SortKey first = window.order().get(0);
        List<String> keys = window.partitionKeys().stream().distinct().toList();
        this.count = count;
        this.countsTies = ranking != WindowFunctions.DENSE_RANK;
        this.keyChannels = keys.stream().mapToInt(type::indexOf).toArray();
        this.orderChannel = type.indexOf(first.column());
        this.orderKey = new KeyWords(type.type(orderChannel), first);
        this.maxBytes = Math.min(MAX_BYTES, context.task().memoryLimit() / 16 / context.driverCount());
        this.memory = new GroupMemory(pool);
        this.table = new GroupTable(memory, type.select(keys).types());
        this.lowest = new GrowingBuffer(pool);
        this.stopped = !FastPath.GROUP_THRESHOLDS.isTaken(context.task());
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (input() == null) {
            return null;
        }
        if (stopped) {
            return takeInput();
        }
        try (Block block = takeInput()) {
            context.reportProgress();
            if (findGroups(block)) {
                return contenders(block);
            }
            stopped = droppedLessKept < 0;
            droppedLessKept = 0;
            release();
            return block.share();
        }
    }

    @Override
    public boolean isFinished() {
        return inputEnded();
    }

    @Override
    protected long bytesToSpill() {
        return lowest.capacity() == 0 ? 0 : lowest.capacity() + memory.bytes(table.size());
    }

    @Override
    protected boolean spillStep() {
        release();
        return false;
    }

    @Override
    protected void release() {
        memory.close();
        lowest.close();
    }

    /** False if there is no room for them. */
    private boolean findGroups(Block block) {
        int rows = block.rowCount();
        if (groups.length < rows) {
            groups = new int[rows];
            words = new long[rows];
        }
        if (keyChannels.length > 0) {
            if (!mayGrow(table.bytesToAdd(block, keyChannels) + memory.bytesToGrow(table.size() + rows, block))) {
                return false;
            }
            table.find(block, keyChannels, groups);
        }
        long bytes = Long.BYTES * (count + 1L) * table.size();
        if (!mayGrow(lowest.bytesToEnsure(bytes))) {
            return false;
        }
        lowest.ensureFilled(bytes, (byte) 0);
        return true;
    }

    private boolean mayGrow(long bytes) {
        return context.memory().usedBytes() + bytes <= maxBytes && context.tryReserve(bytes);
    }

    private @Nullable Block contenders(Block block) {
        orderKey.firstWords(decoded.set(block.column(orderChannel)), words);
        int rows = block.rowCount();
        int[] kept = new int[rows];
        int keptCount = 0;
        long address = lowest.address();
        for (int row = 0; row < rows; row++) {
            long slot = address + Long.BYTES * (count + 1L) * groups[row];
            if (Memory.getLong(slot) < count || words[row] <= Memory.longAt(slot, count)) {
                insert(slot, words[row]);
                kept[keptCount++] = row;
            }
        }
        droppedLessKept += rows - 2L * keptCount;
        context.count("rows dropped early", rows - keptCount);
        if (keptCount == rows) {
            return block.share();
        }
        return keptCount == 0 ? null : block.select(Arrays.copyOf(kept, keptCount), keptCount);
    }

    private void insert(long slot, long word) {
        int size = (int) Memory.getLong(slot);
        int after = size;
        while (after > 0 && Memory.longAt(slot, after) > word) {
            after--;
        }
        if (after == count || (!countsTies && after > 0 && Memory.longAt(slot, after) == word)) {
            return;
        }
        int grown = Math.min(count, size + 1);
        for (int i = grown; i > after + 1; i--) {
            Memory.setLongAt(slot, i, Memory.longAt(slot, i - 1));
        }
        Memory.setLongAt(slot, after + 1, word);
        Memory.putLong(slot, grown);
    }
}
