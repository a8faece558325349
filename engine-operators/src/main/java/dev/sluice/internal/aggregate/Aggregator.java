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

    private final OperatorContext context;
    private final StateLayout layout;
    private final Thresholds thresholds;
    private @Nullable Parts parts;
    private int[] ids = {};
    private int drained;

    /** Made for the first rows, so that a task that waits for its input costs little heap. */
    private record Parts(GroupMemory memory, GroupTable table, Accumulators accumulators, Groups groups) {}

    Aggregator(OperatorContext context, StateLayout layout, Thresholds thresholds) {
        this.context = context;
        this.layout = layout;
        this.thresholds = thresholds;
    }

    int size() {
        return parts == null && layout.inputKeys.length > 0 ? 0 : parts().table.size();
    }

    long directRows() {
        return parts().table.directRows();
    }

    boolean isFull() {
        return size() > 1
                && (size() >= thresholds.tableGroups() || parts().memory.bytes(size()) >= thresholds.tableBytes());
    }

    /** Adds rows of the input; returns false, having done nothing, if the memory for them must be waited for. */
    boolean tryAddRows(Block rows) {
        if (!tryGroup(rows, layout.inputKeys)) {
            return false;
        }
        parts().accumulators.add(parts().groups, rows);
        return true;
    }

    /** As {@link #tryAddRows}, for a state block. */
    boolean tryAddStates(Block states) {
        if (!tryGroup(states, layout.stateKeys)) {
            return false;
        }
        parts().accumulators.merge(parts().groups, states);
        return true;
    }

    /** A state block in which each row is a group of its own, or null if memory must be waited for. It must be empty. */
    @Nullable
    Block statesOfEachRow(Block rows) {
        int count = rows.rowCount();
        if (!context.reserve(parts().memory.bytesToGrow(count, rows))) {
            return null;
        }
        parts().groups.set(Rows.all(count), count, 0, count);
        parts().accumulators.add(parts().groups, rows);
        Block states = parts().accumulators
                .states(key -> rows.column(layout.inputKeys[key]).retain(), 0, count);
        parts().memory.close();
        return states;
    }

    /** The next groups; null after the last, when the table is emptied. */
    @Nullable
    Block drain(int maxRows) {
        int from = drained;
        if (from == size()) {
            close();
            return null;
        }
        long rowsThatFit = context.task().batchBytes() / (parts().memory.bytes(size()) / size() + 1);
        int count = (int) Math.min(Math.min(maxRows, size() - from), Math.max(1, rowsThatFit));
        drained += count;
        return parts().accumulators.states(key -> parts().table.keys(key, from, count), from, count);
    }

    @Override
    public void close() {
        if (parts != null) {
            parts.memory.close();
        }
        drained = 0;
    }

    private boolean tryGroup(Block block, int[] keys) {
        int count = block.rowCount();
        int before = size();
        long bytes = parts().table.bytesToAdd(block, keys)
                + parts().memory.bytesToGrow(keys.length == 0 ? 1 : before + count, block);
        if (bytes > 0 && !context.reserve(bytes)) {
            return false;
        }
        ids = ids.length < count ? new int[count] : ids;
        if (keys.length == 0) {
            parts().groups.set(ids, count, 0, 1);
        } else {
            parts().table.find(block, keys, ids);
            parts().groups.set(ids, count, before, size());
        }
        return true;
    }

    private Parts parts() {
        if (parts == null) {
            GroupMemory memory = new GroupMemory(Pool.of(context.memory()));
            parts = new Parts(
                    memory, new GroupTable(memory, layout.keyTypes()), new Accumulators(memory, layout), new Groups());
        }
        return parts;
    }
}
