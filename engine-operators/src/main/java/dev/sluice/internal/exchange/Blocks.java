package dev.sluice.internal.exchange;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BlockBuilder;
import dev.sluice.internal.vector.Rows;
import java.util.List;

/** Joins small blocks into one. */
public final class Blocks {
    private Blocks() {}

    /** A copy of all the rows of one or more borrowed blocks, in order. */
    public static Block join(Pool pool, List<Block> blocks) {
        try (BlockBuilder joined = new BlockBuilder(pool, blocks.get(0).type())) {
            joined.expect(blocks.stream().mapToInt(Block::rowCount).sum());
            for (Block block : blocks) {
                joined.append(block, Rows.all(block.rowCount()), block.rowCount());
            }
            return joined.build();
        }
    }
}
