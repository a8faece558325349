package dev.sluice.internal.join.merge;

import dev.sluice.internal.vector.Block;
import org.jspecify.annotations.Nullable;

/** Moves a {@link MergeCursor} on, and gives a join's rows for what it passes, in bounded steps. One thread. */
sealed interface Merger extends AutoCloseable permits PairMerger, ExistenceMerger {
    /** Whether it is done with all that the cursor has passed, so that either side may be replaced. */
    boolean isIdle();

    /** Only if it is not idle, or the cursor can move. Returns the rows that the step gives, if any. */
    @Nullable
    Block step(Block probe);

    @Override
    void close();
}
