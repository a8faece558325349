package dev.sluice.internal.aggregate;

import static java.util.Objects.requireNonNull;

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
    private final GroupMemory memory;
    private final Groups groups = new Groups();

    // Made for the first rows: a task that waits for its input should cost little heap.
    private @Nullable GroupTable table;
    private @Nullable Accumulators accumulators;

    private int[] ids = {};
    private int drained;

    Aggregator(OperatorContext context, StateLayout layout, Thresholds thresholds) {
        this.context = context;
        this.layout = layout;
        this.thresholds = thresholds;
        this.memory = new GroupMemory(Pool.of(context.memory()));
    }

    int size() {
        return table().size();
    }

    long directRows() {
        return table().directRows();
    }

    boolean isFull() {
        return size() > 1 && (size() >= thresholds.tableGroups() || memory.bytes(size()) >= thresholds.tableBytes());
    }

    /** Adds rows of the input; returns false, having done nothing, if the memory for them must be waited for. */
    boolean tryAddRows(Block rows) {
        if (!tryGroup(rows, layout.inputKeys)) {
            return false;
        }
        accumulators().add(groups, rows);
        return true;
    }

    /** As {@link #tryAddRows}, for a state block. */
    boolean tryAddStates(Block states) {
        if (!tryGroup(states, layout.stateKeys)) {
            return false;
        }
        accumulators().merge(groups, states);
        return true;
    }

    /** A state block in which each row is a group of its own, or null if memory must be waited for. It must be empty. */
    @Nullable
    Block statesOfEachRow(Block rows) {
        int count = rows.rowCount();
        prepare();
        if (!context.reserve(memory.bytesToGrow(count, rows))) {
            return null;
        }
        groups.set(Rows.all(count), count, 0, count);
        accumulators().add(groups, rows);
        Block states =
                accumulators().states(key -> rows.column(layout.inputKeys[key]).retain(), 0, count);
        memory.close();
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
        long rowsThatFit = context.task().batchBytes() / (memory.bytes(size()) / size() + 1);
        int count = (int) Math.min(Math.min(maxRows, size() - from), Math.max(1, rowsThatFit));
        drained += count;
        return accumulators().states(key -> table().keys(key, from, count), from, count);
    }

    @Override
    public void close() {
        memory.close();
        drained = 0;
    }

    private boolean tryGroup(Block block, int[] keys) {
        int count = block.rowCount();
        int before = size();
        long bytes = table().bytesToAdd(block, keys) + memory.bytesToGrow(keys.length == 0 ? 1 : before + count, block);
        if (bytes > 0 && !context.reserve(bytes)) {
            return false;
        }
        ids = ids.length < count ? new int[count] : ids;
        if (keys.length == 0) {
            groups.set(ids, count, 0, 1);
        } else {
            table().find(block, keys, ids);
            groups.set(ids, count, before, size());
        }
        return true;
    }

    private void prepare() {
        if (table == null) {
            table = new GroupTable(memory, layout.keyTypes());
            accumulators = new Accumulators(memory, layout);
        }
    }

    private GroupTable table() {
        prepare();
        return requireNonNull(table);
    }

    private Accumulators accumulators() {
        return requireNonNull(accumulators);
    }
}
