package dev.sluice.internal.join.spill;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.memory.RefCounted;
import dev.sluice.internal.spill.BlockFile;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;

/**
 * A spill file with several owners. Its rows end in a column of {@link RowStates}. Thread-safe.
 */
public final class RowFile extends RefCounted {
    final BlockFile blocks;
    final RowType type;

    /** For rows of {@code side}, the type of a join's probe rows or stored rows. */
    public RowFile(OperatorContext context, RowType side) {
        this.type = RowStates.addedTo(side);
        this.blocks = BlockFile.of(context.newSpillFile(type));
    }

    public RowFile retain() {
        addReference();
        return this;
    }

    /** Borrows the block. */
    public void append(Block rows, Pool pool) {
        blocks.append(rows, pool);
    }

    @Override
    protected void free() {
        blocks.close();
    }
}
