package dev.sluice.internal.aggregate;

import dev.sluice.internal.accumulate.Groups;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.group.GroupTable;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Rows;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/**
 * A table of groups with its accumulators. It is filled, then drained as state blocks, and is then empty again. Blocks
 * that it is given are borrowed. One thread.
 */
final class Aggregator implements AutoCloseable {
    /** The rows of the state blocks that stay inside an aggregation. */
    static final int BLOCK_ROWS = 4096;

    /** A block this small is a batch like any other, and is not reserved for. */
    private static final long SMALL_BLOCK_BYTES = 32 << 10;

    private final OperatorContext context;
    private final StateLayout layout;
    private final Thresholds thresholds;
    private final HeapGrowth heapGrowth;
    private @Nullable Parts parts;
    private int[] ids = {};
    private int size;
    private long bytes;
    private int drained;

    /** Made for the first rows, so that a task that waits for its input costs little heap. */
    private record Parts(GroupMemory memory, GroupTable table, Accumulators accumulators, Groups groups) {}

    Aggregator(OperatorContext context, StateLayout layout, Thresholds thresholds) {
        this.context = context;
        this.layout = layout;
        this.thresholds = thresholds;
        this.heapGrowth = new HeapGrowth(thresholds.stepBytes(), layout.inputKeys.length > 0);
    }

    /** Gives a table without keys its one group, which no input need have added. */
    void openGlobalGroup() {
        size = layout.inputKeys.length == 0 ? 1 : size;
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    /** About what the keys and states take. */
    long bytes() {
        return bytes;
    }

    long directRows() {
        return parts().table.directRows();
    }

    long risingRows() {
        return parts().table.risingRows();
    }

    /** Once it is, it stays so until the last group is drained. */
    boolean isFull() {
        return shrinksByDraining() && (size >= thresholds.tableGroups() || bytes >= thresholds.tableBytes());
    }

    /** The most rows to add at once. */
    int maxRows() {
        return parts().memory.hasHeapStates() ? heapGrowth.maxRows() : Integer.MAX_VALUE;
    }

    /** Adds rows of the input; returns false, having done nothing, if the memory for them must be waited for. */
    boolean tryAddRows(Block rows) {
        if (!tryGroup(rows, layout.inputKeys)) {
            return false;
        }
        parts().accumulators.add(parts().groups, rows);
        measure(rows);
        return true;
    }

    /** As {@link #tryAddRows}, for a state block. */
    boolean tryAddStates(Block states) {
        if (!tryGroup(states, layout.stateKeys)) {
            return false;
        }
        parts().accumulators.merge(parts().groups, states);
        measure(states);
        return true;
    }

    /** A state block in which each row is a group of its own, or null if memory must be waited for. It must be empty. */
    @Nullable
    Block statesOfEachRow(Block rows) {
        int count = rows.rowCount();
        parts().memory.expect(0);
        if (!context.reserve(bytesToGrow(count, rows))) {
            return null;
        }
        size = count;
        parts().groups.set(Rows.all(count), count, 0, count);
        parts().accumulators.add(parts().groups, rows);
        measure(rows);
        Block states = parts().accumulators
                .states(key -> rows.column(layout.inputKeys[key]).retain(), 0, count);
        close();
        return states;
    }

    /** The next groups, or null if memory must be waited for. It must not be empty, and is after the last. */
    @Nullable
    Block tryDrain(int maxRows) {
        int count = nextGroups(maxRows);
        // One list may be all that a table holds beyond its size. Builders grow by doubling.
        long excess = layout.keepsValues() ? Math.max(0, bytes - thresholds.tableBytes()) : 0;
        long needed = 2 * Math.min(bytes, bytes / size * count + excess);
        return needed <= SMALL_BLOCK_BYTES || context.reserve(needed) ? drain(count) : null;
    }

    /** What {@link #drainToSpill} frees in the end; nothing if a group may be too large to copy without reserving. */
    long bytesToSpill() {
        boolean overgrown = layout.keepsValues() && bytes > thresholds.tableBytes() + thresholds.stepBytes();
        return shrinksByDraining() && !overgrown ? bytes + parts().table.indexBytes() : 0;
    }

    /** As {@link #tryDrain}, without reserving. */
    Block drainToSpill(int maxRows) {
        Block states = drain(nextGroups(maxRows));
        if (isEmpty()) {
            // Or the next table would start out as large as this one.
            parts = null;
        }
        return states;
    }

    @Override
    public void close() {
        if (parts != null) {
            parts.memory.close();
        }
        size = 0;
        bytes = 0;
        drained = 0;
    }

    /** A lone group would be as large again after its next row, unless it is a list of values. */
    private boolean shrinksByDraining() {
        return size > 1 || (bytes > 0 && layout.keepsValues());
    }

    private int nextGroups(int maxRows) {
        long rowsThatFit = Math.min(context.task().batchBytes(), thresholds.stepBytes()) / (bytes / size + 1);
        return (int) Math.min(Math.min(maxRows, size - drained), Math.max(1, rowsThatFit));
    }

    private Block drain(int count) {
        int from = drained;
        Block states = parts().accumulators.states(key -> parts().table.keys(key, from, count), from, count);
        drained += count;
        if (drained == size) {
            close();
            // Tables that follow each other are alike.
            parts().memory.expect(Math.min(thresholds.tableGroups() + BLOCK_ROWS, (from + count) / 8 * 9));
        }
        return states;
    }

    private boolean tryGroup(Block block, int[] keys) {
        int count = block.rowCount();
        long needed = parts().table.bytesToAdd(block, keys) + bytesToGrow(keys.length == 0 ? 1 : size + count, block);
        if (needed > 0 && !context.reserve(needed)) {
            return false;
        }
        ids = ids.length < count ? new int[count] : ids;
        if (keys.length == 0) {
            parts().groups.set(ids, count, 0, 1);
        } else {
            parts().table.find(block, keys, ids);
            parts().groups.set(ids, count, size, parts().table.size());
        }
        size = parts().table.size();
        return true;
    }

    private long bytesToGrow(int groups, Block block) {
        return parts().memory.bytesToGrow(groups, block) + heapGrowth.bytesToAdd(block.rowCount());
    }

    private void measure(Block added) {
        long before = bytes;
        bytes = parts().memory.bytes(size);
        if (parts().memory.hasHeapStates()) {
            heapGrowth.observe(added.rowCount(), bytes - before);
        }
    }

    private Parts parts() {
        if (parts == null) {
            GroupMemory memory = new GroupMemory(Pool.of(context.memory()));
            parts = new Parts(
                    memory,
                    new GroupTable(memory, layout.keyTypes(), path -> path.isTaken(context.task())),
                    new Accumulators(memory, layout, context),
                    new Groups());
        }
        return parts;
    }
}
