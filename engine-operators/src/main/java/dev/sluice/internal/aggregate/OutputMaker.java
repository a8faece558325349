package dev.sluice.internal.aggregate;

import dev.sluice.internal.accumulate.Finishing;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vector;
import dev.sluice.operator.OperatorContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns one state block at a time into output, in several steps if its groups are large. One thread. */
public final class OutputMaker implements AutoCloseable {
    private final Pool pool;
    private final StateLayout layout;
    private final List<Vector> columns = new ArrayList<>();
    private @Nullable Block states;
    private @Nullable Finishing finishing;
    private long usedAtStart;

    public OutputMaker(Pool pool, StateLayout layout) {
        this.pool = pool;
        this.layout = layout;
    }

    public boolean isIdle() {
        return states == null;
    }

    /** Takes over a state block, if there is one. It must be idle. */
    public void set(@Nullable Block next) {
        states = next;
        usedAtStart = pool.usedBytes();
    }

    /** As {@link #step}, but does nothing if the memory to rank or join the groups' values must be waited for. */
    public @Nullable Block tryStep(OperatorContext context) {
        if (states != null && layout.keepsValues()) {
            long taken = Math.max(0, pool.usedBytes() - usedAtStart);
            if (!context.reserve(Math.max(0, 2 * states.bytes() - taken))) {
                return null;
            }
        }
        return step();
    }

    /** Does one step, and hands over the output if that completes it. */
    public @Nullable Block step() {
        if (states == null) {
            return null;
        }
        while (columns.size() < layout.outputType().size()) {
            finishing = finishing != null ? finishing : layout.start(pool, states, columns.size());
            Vector column = finishing.step();
            if (column == null) {
                return null;
            }
            columns.add(column);
            finishing.close();
            finishing = null;
        }
        Block output = new Block(layout.outputType(), columns.toArray(Vector[]::new), states.rowCount());
        columns.clear();
        close();
        return output;
    }

    @Override
    public void close() {
        if (finishing != null) {
            finishing.close();
            finishing = null;
        }
        columns.forEach(Vector::close);
        columns.clear();
        if (states != null) {
            states.close();
            states = null;
        }
    }
}
