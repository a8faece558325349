package dev.sluice.internal.window;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.streaming.Runs;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.RowType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the rows at which some keys change, in one sorted block after another. One thread. */
final class Boundaries implements AutoCloseable {
    private final Pool pool;
    private final RowType keyType;
    private final int[] channels;
    private final Runs runs = new Runs();
    private @Nullable Block lastRow;

    Boundaries(Pool pool, RowType input, List<String> keys) {
        this.pool = pool;
        this.keyType = input.select(keys.stream().distinct().toList());
        this.channels = keyType.names().stream().mapToInt(input::indexOf).toArray();
    }

    /** The runs of the block that was last given to {@link #advance}. */
    Runs runs() {
        return runs;
    }

    /** Moves on to a borrowed block. */
    void advance(Block block) {
        try (Block keys = block.project(keyType, channels)) {
            runs.find(keys, lastRow);
            int[] last = {block.rowCount() - 1};
            Block copy = Block.make(keyType, 1, key -> Vectors.copy(pool, keys.column(key), last, 1));
            close();
            lastRow = copy;
        }
    }

    /** Moves on to a borrowed block, and tells which of its rows start a run. */
    boolean[] startsIn(Block block) {
        advance(block);
        boolean[] starts = new boolean[block.rowCount()];
        for (int i = 0; i < runs.startCount(); i++) {
            starts[runs.starts()[i]] = true;
        }
        return starts;
    }

    /** Forgets the earlier blocks. */
    @Override
    public void close() {
        if (lastRow != null) {
            lastRow.close();
            lastRow = null;
        }
    }
}
