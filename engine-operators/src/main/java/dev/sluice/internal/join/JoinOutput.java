package dev.sluice.internal.join;

import dev.sluice.internal.join.table.JoinTable;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.StoredColumn;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.Arrays;

/**
 * Turns matching pairs into output. Probe columns are selected and never copied. Build columns are gathered, except that
 * the strings and nested values of a one-page table become a dictionary over that page. One thread.
 */
final class JoinOutput {
    private final Pool pool;
    private final JoinColumns columns;
    private final StoredRows stored;
    private final OutputBudget budget;

    JoinOutput(Pool pool, JoinColumns columns, JoinTable table, long maxBytes) {
        this.pool = pool;
        this.columns = columns;
        this.stored = table.rows();
        this.budget = new OutputBudget(columns, table, maxBytes);
    }

    /** The rows for as many of the pairs as make one batch, at least one; those pairs are dropped. */
    Block take(Block probe, Matches matches) {
        int count = budget.pairsThatFit(probe, matches);
        int[] probeRows = matches.coverBlock(count) ? Rows.all(count) : Arrays.copyOf(matches.probeRows(), count);
        Selection selection = new Selection(probeRows, count);
        Block output = Block.make(columns.outputType, count, index -> {
            JoinColumns.Origin origin = columns.origins.get(index);
            return origin.stored()
                    ? buildColumn(origin.channel(), matches.buildIds(), count)
                    : selection.applyTo(probe.column(origin.channel()));
        });
        matches.drop(count);
        return output;
    }

    private Vector buildColumn(int channel, int[] ids, int count) {
        StoredColumn column = stored.column(channel);
        if (stored.pageCount() > 1 || column.pageOf(0) instanceof FixedVector) {
            return column.gather(pool, ids, count);
        }
        FixedVector codes = FixedVector.allocate(pool, Type.INTEGER, Integer.BYTES, null, count);
        long address = codes.address();
        for (int i = 0; i < count; i++) {
            Memory.setIntAt(address, i, ids[i]);
        }
        return new DictionaryVector(codes, column.pageOf(0).retain());
    }
}
