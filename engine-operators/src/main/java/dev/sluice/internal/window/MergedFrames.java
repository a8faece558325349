package dev.sluice.internal.window;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vector;
import org.jspecify.annotations.Nullable;

/** An aggregate whose state is small, over frames: each is merged from a {@link StateTree}. */
final class MergedFrames implements WindowColumn {
    private final Pool pool;
    private final Folder folder;
    private final Frames frames;
    private final StateTree tree;

    /** Takes over the folder. */
    MergedFrames(Segment segment, Framing framing, Folder folder) {
        this.pool = segment.pool();
        this.folder = folder;
        this.frames = new Frames(segment, framing);
        this.tree = new StateTree(segment, folder, framing.maxRows());
    }

    @Override
    public @Nullable Vector evaluate(Places rows) {
        if (!tree.isBuilt()) {
            tree.build();
            return null;
        }
        Spans distinct = new Spans(rows.count);
        int[] indices = frames.findDistinct(rows, distinct);
        try (Block states = tree.statesOf(distinct);
                Block results = folder.layout().toOutput(pool, states)) {
            return distinct.spread(results.column(0), indices);
        }
    }

    @Override
    public void close() {
        tree.close();
        folder.close();
    }
}
