package dev.sluice.internal.join.merge;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.PairJoiner;
import dev.sluice.internal.join.match.Pairs;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** Lists the pairs and outer rows of an inner or outer merge join, in the order of their keys. */
final class PairMerger implements Merger {
    private final MergeCursor cursor;
    private final JoinColumns columns;
    private final PairJoiner joiner;
    private final int maxPairs;

    // What is yet to be listed: this probe row, or none, with a range of build rows, and then perhaps alone.
    private int probeRow;
    private int nextId;
    private int endId;
    private boolean outerRowDue;

    PairMerger(OperatorContext context, JoinColumns columns, MergeCursor cursor) {
        this.cursor = cursor;
        this.columns = columns;
        this.joiner = new PairJoiner(context, columns, true);
        this.maxPairs = context.task().batchRows();
    }

    @Override
    public boolean isIdle() {
        return joiner.isIdle() && nextId == endId && !outerRowDue;
    }

    @Override
    public @Nullable Block step(Block probe) {
        if (isIdle() && cursor.row() == 0) {
            joiner.startBlock();
        }
        if (joiner.isIdle()) {
            list(joiner.candidates());
        }
        return joiner.step(probe, cursor.runs().rows(), cursor.runs().matched());
    }

    @Override
    public void close() {
        joiner.close();
    }

    private void list(Pairs pairs) {
        while (pairs.size() < maxPairs) {
            if (nextId < endId) {
                pairs.add(probeRow, nextId++);
            } else if (outerRowDue) {
                pairs.add(probeRow, NO_ROW);
                outerRowDue = false;
            } else if (cursor.canMove()) {
                move();
            } else {
                return;
            }
        }
    }

    private void move() {
        int order = cursor.compare();
        if (order > 0) {
            if (columns.type.givesUnmatchedBuildRows()) {
                probeRow = NO_ROW;
                takeRun();
            }
            cursor.passRun();
            return;
        }
        boolean keysMatch = order == 0 && cursor.rowCanMatch();
        probeRow = cursor.row();
        if (keysMatch) {
            takeRun();
        }
        outerRowDue = columns.type.givesUnmatchedProbeRows() && (!keysMatch || columns.hasResidual());
        cursor.passRow();
    }

    private void takeRun() {
        nextId = cursor.runStart();
        endId = cursor.runEnd();
    }
}
