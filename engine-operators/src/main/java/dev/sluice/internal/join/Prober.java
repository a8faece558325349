package dev.sluice.internal.join;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** Joins one probe block after another with a finished build side, in bounded steps. One thread. */
sealed interface Prober extends AutoCloseable permits PairProber, ExistenceProber {
    static Prober of(OperatorContext context, JoinColumns columns, BuildSide buildSide) {
        return columns.type.givesBuildColumns()
                ? new PairProber(context, columns, buildSide)
                : new ExistenceProber(context, columns, buildSide);
    }

    /** Works on a borrowed block, which is the same one until that is done. Returns the rows that the step gives, if any. */
    @Nullable
    Block step(Block probe);

    /** Whether the last step was the last for its block. */
    boolean isDone();

    /**
     * Gives up as much as it can of the block that it has stepped on, and returns how many of its first rows are joined once
     * it is done. The others have given nothing. Steps that remain go through the matches of one row at most.
     */
    int cutShort(Block probe);

    /**
     * For a build side that is only part of the whole: has it raise the next block's {@link Verdicts}, in place of giving
     * the rows of a semi, anti or mark join.
     */
    void recordIn(byte[] verdicts);

    @Override
    void close();
}
