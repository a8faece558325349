package dev.sluice.internal.join.merge;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.MatchSearch;
import dev.sluice.internal.join.match.OneSidedOutput;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** Answers a semi, anti or mark merge join, for as much of a probe block at a time as the present runs decide. */
final class ExistenceMerger implements Merger {
    private final MergeCursor cursor;
    private final MatchSearch search;
    private final OneSidedOutput output;
    private int[] firstIds = {};

    /** The probe rows that are being searched for. */
    private @Nullable Block rows;

    ExistenceMerger(OperatorContext context, JoinColumns columns, MergeCursor cursor) {
        this.cursor = cursor;
        this.search = new MatchSearch(context, columns);
        this.output = new OneSidedOutput(Pool.of(context.memory()), columns);
    }

    @Override
    public boolean isIdle() {
        return rows == null;
    }

    @Override
    public @Nullable Block step(Block probe) {
        if (rows == null) {
            rows = startSearch(probe);
        }
        Runs runs = cursor.runs();
        if (rows == null || !search.step(rows, runs.rows(), runs::next)) {
            return null;
        }
        try (Block searched = rows) {
            rows = null;
            return output.ofProbeRows(searched, search.found(), null);
        }
    }

    @Override
    public void close() {
        if (rows != null) {
            rows.close();
        }
        search.close();
    }

    /** Returns the rows that the cursor passes; null if it passes only runs. */
    private @Nullable Block startSearch(Block probe) {
        firstIds = firstIds.length < probe.rowCount() ? new int[probe.rowCount()] : firstIds;
        int from = cursor.row();
        int count = 0;
        while (cursor.canMove()) {
            int order = cursor.compare();
            if (order > 0) {
                cursor.passRun();
            } else {
                firstIds[count++] = order == 0 && cursor.rowCanMatch() ? cursor.runStart() : NO_ROW;
                cursor.passRow();
            }
        }
        search.start(firstIds, count);
        return count == 0 ? null : probe.slice(from, count);
    }
}
