package dev.sluice.internal.window;

import dev.sluice.internal.accumulate.Groups;
import dev.sluice.internal.aggregate.Accumulators;
import dev.sluice.internal.aggregate.StateLayout;
import dev.sluice.internal.group.GroupMemory;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.RowType;
import org.jspecify.annotations.Nullable;

/** Folds rows of a segment, and states, into a batch of states of one aggregate. One thread. */
final class Folder implements AutoCloseable {
    private static final String COUNTER = "values folded";

    private final Segment segment;
    private final RowType inputType;
    private final StateLayout layout;
    private final GroupMemory memory;
    private final Accumulators accumulators;
    private final Groups groups = new Groups();

    /** The rows of a {@link #tryAdd} that waits for memory. */
    private @Nullable Block unadded;

    Folder(Segment segment, RowType inputType, StateLayout layout) {
        this.segment = segment;
        this.inputType = inputType;
        this.layout = layout;
        this.memory = new GroupMemory(segment.pool());
        this.accumulators = new Accumulators(memory, layout);
    }

    StateLayout layout() {
        return layout;
    }

    RowType inputType() {
        return inputType;
    }

    void add(Block rows, int[] groupIds, int groupCount) {
        accumulators.add(describe(groupIds, rows.rowCount(), groupCount), rows);
    }

    void add(int[] rows, int count, int[] groupIds, int groupCount) {
        try (Block block = segment.gather(inputType, rows, count)) {
            add(block, groupIds, groupCount);
        }
    }

    /** Like {@link #add}, for states that grow with their rows; false if it must be repeated after a wait for memory. */
    boolean tryAdd(int[] rows, int count, int[] groupIds, int groupCount) {
        unadded = unadded != null ? unadded : segment.gather(inputType, rows, count);
        if (!segment.context().reserve(unadded.bytes() + memory.bytesToGrow(groupCount + 1, unadded))) {
            return false;
        }
        add(unadded, groupIds, groupCount);
        unadded.close();
        unadded = null;
        return true;
    }

    void merge(Block states, int[] groupIds, int groupCount) {
        accumulators.merge(describe(groupIds, states.rowCount(), groupCount), states);
    }

    /** Hands over the states, and starts again. */
    Block takeStates(int groupCount) {
        Block states = accumulators.states(Folder::noKey, 0, groupCount);
        memory.close();
        return states;
    }

    @Override
    public void close() {
        if (unadded != null) {
            unadded.close();
        }
        memory.close();
    }

    /** A spare group keeps accumulators from their loops for a single one, which may round differently. */
    private Groups describe(int[] groupIds, int count, int groupCount) {
        segment.context().count(COUNTER, count);
        return groups.set(groupIds, count, groupCount + 1, groupCount + 1);
    }

    private static Vector noKey(int channel) {
        throw new IllegalStateException("the states of frames have no keys");
    }
}
