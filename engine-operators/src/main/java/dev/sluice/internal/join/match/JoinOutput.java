package dev.sluice.internal.join.match;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.ConstantVector;
import dev.sluice.internal.vector.DictionaryVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.StoredColumn;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.VectorBuilder;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.Type;
import java.util.Arrays;

/**
 * Turns pairs into rows. Probe columns are selected and not copied. Build columns are gathered, except that a single
 * stored row becomes constants, and the strings and nested values of a single page a dictionary over it. The missing side
 * of an outer row is null. One thread.
 */
final class JoinOutput {
    private final Pool pool;
    private final JoinColumns.Projection columns;
    private final OutputBudget budget;

    JoinOutput(Pool pool, JoinColumns.Projection columns, boolean repeatsProbeRows, long maxBytes) {
        this.pool = pool;
        this.columns = columns;
        this.budget = new OutputBudget(columns, repeatsProbeRows, maxBytes);
    }

    /** The rows for as many of the first pairs as make one batch: at least one, and at most {@code maxRows}. */
    Block rowsOf(Block probe, StoredRows stored, Pairs pairs, int maxRows) {
        int count = budget.pairsThatFit(probe, stored, pairs, Math.min(pairs.size(), maxRows));
        int[] rows = pairs.probeRows();
        int[] ids = pairs.buildIds();
        boolean inOrder = Arrays.equals(rows, 0, count, Rows.all(count), 0, count);
        boolean lacksProbeRows = !inOrder && Pairs.anyMissing(rows, count);
        boolean lacksBuildRows = Pairs.anyMissing(ids, count);
        Selection selection = new Selection(inOrder ? Rows.all(count) : Arrays.copyOf(rows, count), count);
        return Block.make(columns.type(), count, index -> {
            JoinColumns.Origin origin = columns.origins().get(index);
            if (!origin.stored()) {
                Vector values = probe.column(origin.channel());
                return lacksProbeRows ? copyOrNull(values, rows, count) : selection.applyTo(values);
            }
            StoredColumn column = stored.column(origin.channel());
            if (stored.rowCount() == 0) {
                return Vectors.constant(pool, columns.type().type(index), null, count);
            }
            return lacksBuildRows ? column.gatherOrNull(pool, ids, count) : buildColumn(stored, column, ids, count);
        });
    }

    private Vector buildColumn(StoredRows stored, StoredColumn column, int[] ids, int count) {
        if (stored.rowCount() == 1) {
            return new ConstantVector(column.pageOf(0).retain(), count);
        }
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

    private Vector copyOrNull(Vector values, int[] rows, int count) {
        try (VectorBuilder builder = VectorBuilder.of(pool, values.type())) {
            builder.expect(count);
            for (int i = 0; i < count; i++) {
                if (rows[i] == NO_ROW) {
                    builder.appendNull();
                } else {
                    builder.append(values.base(), values.position(rows[i]));
                }
            }
            return builder.build();
        }
    }
}
