package dev.sluice.internal.join;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.join.match.JoinColumns;
import dev.sluice.internal.join.match.MatchedRows;
import dev.sluice.internal.join.match.PairJoiner;
import dev.sluice.internal.join.table.JoinTable;
import dev.sluice.internal.join.table.KeyLookup;
import dev.sluice.internal.vector.Block;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** Goes through every pair of rows with equal keys: to give them, to note which build rows matched, or both. */
final class PairProber implements Prober {
    private final JoinTable table;
    private final @Nullable MatchedRows matched;
    private final KeyLookup lookup;
    private final Matches matches;
    private final PairJoiner joiner;

    /** Whether all that counts is which build rows match, and the keys alone decide that. */
    private final boolean onlyMarksKeys;

    PairProber(OperatorContext context, JoinColumns columns, BuildSide buildSide) {
        this.table = buildSide.table();
        this.matched = buildSide.matched();
        this.lookup = table.newLookup(columns.probeKeyChannels);
        this.matches = new Matches(table, columns, context.task().batchRows());
        this.joiner = new PairJoiner(context, columns, !table.hasUniqueKeys());
        this.onlyMarksKeys = !columns.type.givesPairs() && !columns.hasResidual();
    }

    @Override
    public @Nullable Block step(Block probe) {
        if (isDone()) {
            int[] firstIds = lookup.find(probe);
            if (onlyMarksKeys && matched != null && !markFirstRows(matched, firstIds, probe.rowCount())) {
                return null;
            }
            matches.start(firstIds, probe.rowCount());
            joiner.startBlock();
        }
        if (joiner.isIdle()) {
            matches.list(joiner.candidates());
        }
        return joiner.step(probe, table.rows(), matched);
    }

    @Override
    public boolean isDone() {
        return matches.isExhausted() && joiner.isIdle();
    }

    /** The rows of a key whose first is marked must all be marked; together those are no more than the table has. */
    @Override
    public int cutShort(Block probe) {
        return onlyMarksKeys ? probe.rowCount() : matches.cutShort();
    }

    @Override
    public void recordIn(byte[] verdicts) {
        joiner.recordIn(verdicts);
    }

    @Override
    public void close() {
        joiner.close();
    }

    /**
     * Whoever marks the first row of a key goes on to mark the others, so no later probe row walks them again. Leaves in
     * {@code ids} where to go on, and returns whether that is anywhere.
     */
    private boolean markFirstRows(MatchedRows marked, int[] ids, int count) {
        int allEnded = NO_ROW;
        for (int row = 0; row < count; row++) {
            int id = ids[row];
            ids[row] = NO_ROW;
            if (id != NO_ROW && !marked.contains(id)) {
                marked.add(id);
                ids[row] = table.next(id);
                allEnded &= ids[row];
            }
        }
        return allEnded != NO_ROW;
    }
}
