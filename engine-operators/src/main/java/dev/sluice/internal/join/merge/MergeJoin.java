package dev.sluice.internal.join.merge;

import dev.sluice.internal.exchange.BlockStreams;
import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import dev.sluice.type.RowType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Joins its input with a stream of build rows, taking more of whichever side is behind. It reads both to their ends, even
 * when no more can match: that is known only of input that is sorted throughout.
 */
final class MergeJoin extends BlockOperator {
    private final RowType probeType;
    private final RunReader buildSide;
    private final MergeCursor cursor;
    private final Merger merger;

    /** The block that the cursor is in. After the last, a row of nulls stands in, which no pair refers to. */
    private @Nullable Block probe;

    MergeJoin(OperatorContext context, JoinColumns columns, BlockStreams buildRows) {
        super(context);
        this.probeType = columns.probeType;
        this.buildSide = new RunReader(context, columns, buildRows);
        this.cursor = new MergeCursor(columns);
        this.merger = columns.type.givesPairs()
                ? new PairMerger(context, columns, cursor)
                : new ExistenceMerger(context, columns, cursor);
    }

    @Override
    public @Nullable Blocked isBlocked() {
        return merger.isIdle() && cursor.needsRuns() ? buildSide.await() : null;
    }

    @Override
    public boolean needsInput() {
        return merger.isIdle() && !cursor.needsRuns() && cursor.needsProbeBlock() && super.needsInput();
    }

    @Override
    protected @Nullable Block nextOutput() {
        if (!merger.isIdle() || cursor.canMove()) {
            Block output = merger.step(Objects.requireNonNull(probe));
            if (output == null) {
                context.reportProgress();
            }
            return output;
        }
        if (cursor.needsRuns()) {
            cursor.replaceRuns(null);
            cursor.replaceRuns(buildSide.poll());
        } else if (cursor.needsProbeBlock() && (input() != null || inputEnded())) {
            nextProbeBlock();
            context.reportProgress();
        }
        return null;
    }

    @Override
    public boolean isFinished() {
        return merger.isIdle() && cursor.isAtEnd();
    }

    @Override
    protected void release() {
        closeProbeBlock();
        merger.close();
        cursor.close();
        buildSide.close();
    }

    private void nextProbeBlock() {
        closeProbeBlock();
        if (inputEnded()) {
            probe = Block.make(probeType, 1, index -> Vectors.constant(pool, probeType.type(index), null, 1));
            cursor.endProbe();
        } else {
            probe = takeInput();
            cursor.startProbeBlock(probe);
        }
    }

    private void closeProbeBlock() {
        if (probe != null) {
            probe.close();
            probe = null;
        }
    }
}
