package dev.sluice.internal.join.match;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/**
 * Takes the pairs that an algorithm finds by their keys, and gives a join's rows in the same order: it applies the
 * residual, notes which rows matched, and settles outer rows. One thread.
 *
 * <p>An algorithm lists the pairs of a probe row together. It lists a row's outer row after all that row's pairs, and need
 * not know whether any will pass: the outer row is dropped here if one did. Without a residual it does know, and lists
 * a probe row's outer row only if there is no pair.
 */
public final class PairJoiner implements AutoCloseable {
    private final JoinType type;
    private final @Nullable Residual residual;
    private final JoinOutput output;
    private final Pairs candidates = new Pairs();
    private final Pairs matches;
    private boolean justListed;
    private int lastMatchedRow = NO_ROW;
    private byte @Nullable [] verdicts;

    public PairJoiner(OperatorContext context, JoinColumns columns, boolean repeatsProbeRows) {
        this.type = columns.type;
        this.residual = Residual.of(context, columns);
        this.output = new JoinOutput(
                Pool.of(context.memory()),
                columns.output,
                repeatsProbeRows,
                context.task().batchBytes());
        this.matches = residual == null ? candidates : new Pairs();
    }

    /** Says that the next pairs are of another probe block. */
    public void startBlock() {
        lastMatchedRow = NO_ROW;
    }

    /** Has it note which rows of the next probe block match. No outer rows may be listed. */
    public void recordIn(byte[] blockVerdicts) {
        verdicts = blockVerdicts;
    }

    /** Whether all the pairs listed so far are dealt with. */
    public boolean isIdle() {
        return candidates.isEmpty() && matches.isEmpty();
    }

    /** Where to list up to a batch of pairs, when it is idle. */
    public Pairs candidates() {
        justListed = true;
        return candidates;
    }

    /**
     * Does a bounded step, and returns the rows that it gives, if any.
     *
     * @param matched given if the join's type tracks build rows
     */
    public @Nullable Block step(Block probe, StoredRows stored, @Nullable MatchedRows matched) {
        if (residual != null && justListed && matched != null && !type.givesPairs()) {
            dropCandidatesOfMatchedBuildRows(matched);
        }
        if (residual != null && matches.isEmpty() && !candidates.isEmpty()) {
            residual.sift(probe, stored, candidates, matches);
            settle(matched);
        } else if (residual == null && justListed) {
            settle(matched);
        }
        justListed = false;
        if (matches.isEmpty() || !type.givesPairs()) {
            matches.setSize(0);
            return null;
        }
        Block rows = output.rowsOf(probe, stored, matches, matches.size());
        matches.drop(rows.rowCount());
        return rows;
    }

    @Override
    public void close() {
        if (residual != null) {
            residual.close();
        }
    }

    private void settle(@Nullable MatchedRows matched) {
        if (residual != null && type.givesUnmatchedProbeRows()) {
            dropOuterRowsOfMatchedProbeRows();
        }
        if (matched != null) {
            trackBuildRows(matched);
        }
        for (int i = 0; verdicts != null && i < matches.size(); i++) {
            verdicts[matches.probeRows()[i]] = Verdicts.MATCH;
        }
    }

    /** One match is all that a join which gives no pairs wants of a build row. */
    private void dropCandidatesOfMatchedBuildRows(MatchedRows matched) {
        int[] rows = candidates.probeRows();
        int[] ids = candidates.buildIds();
        int kept = 0;
        for (int i = 0, count = candidates.size(); i < count; i++) {
            int id = ids[i];
            rows[kept] = rows[i];
            ids[kept] = id;
            kept += matched.contains(id) ? 0 : 1;
        }
        candidates.setSize(kept);
    }

    private void dropOuterRowsOfMatchedProbeRows() {
        int[] rows = matches.probeRows();
        int[] ids = matches.buildIds();
        int kept = 0;
        for (int i = 0, count = matches.size(); i < count; i++) {
            int row = rows[i];
            int id = ids[i];
            rows[kept] = row;
            ids[kept] = id;
            kept += id == NO_ROW && row == lastMatchedRow ? 0 : 1;
            lastMatchedRow = id == NO_ROW ? lastMatchedRow : row;
        }
        matches.setSize(kept);
    }

    private void trackBuildRows(MatchedRows matched) {
        int[] rows = matches.probeRows();
        int[] ids = matches.buildIds();
        int kept = 0;
        for (int i = 0, count = matches.size(); i < count; i++) {
            int row = rows[i];
            int id = ids[i];
            if (row != NO_ROW && id != NO_ROW) {
                matched.add(id);
            }
            rows[kept] = row;
            ids[kept] = id;
            kept += row == NO_ROW && matched.contains(id) ? 0 : 1;
        }
        matches.setSize(kept);
    }
}
