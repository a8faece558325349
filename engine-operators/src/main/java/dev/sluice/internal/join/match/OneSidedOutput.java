package dev.sluice.internal.join.match;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Selection;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.internal.vector.Vector;
import dev.sluice.internal.vector.Vectors;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** Gives the rows of one side of a join by themselves, without copying them. */
public final class OneSidedOutput {
    private final Pool pool;
    private final JoinType type;
    private final JoinColumns.Projection columns;

    public OneSidedOutput(Pool pool, JoinColumns columns) {
        this.pool = pool;
        this.type = columns.type;
        this.columns = columns.output;
    }

    /**
     * What the join gives for a probe block apart from pairs; null if that is no row.
     *
     * @param found for each row, whether it has a match
     * @param unknown the rows for which that is not known, if there are any
     */
    public @Nullable Block ofProbeRows(Block probe, boolean[] found, boolean @Nullable [] unknown) {
        int total = probe.rowCount();
        if (type == JoinType.MARK) {
            return Block.make(columns.type(), total, index -> {
                JoinColumns.Origin origin = columns.origins().get(index);
                return origin.equals(JoinColumns.Origin.MARK)
                        ? marks(found, unknown, total)
                        : probe.column(origin.channel()).retain();
            });
        }
        boolean wanted = type == JoinType.SEMI;
        int[] rows = new int[total];
        int count = 0;
        for (int row = 0; row < total; row++) {
            rows[count] = row;
            count += found[row] == wanted && (unknown == null || !unknown[row]) ? 1 : 0;
        }
        return select(probe, false, rows, count);
    }

    /** The same from the rows' {@link Verdicts}, for a join of any type. */
    public @Nullable Block ofProbeRows(Block probe, byte[] verdicts) {
        if (probe.rowCount() == 0 || (type != JoinType.SEMI && !type.givesUnmatchedProbeRows())) {
            return null;
        }
        return ofProbeRows(
                probe, Verdicts.equalTo(Verdicts.MATCH, verdicts), Verdicts.equalTo(Verdicts.UNKNOWN, verdicts));
    }

    /** The rows of a stored page that the join gives once all probing is done; null if there are none. */
    public @Nullable Block ofBuildRows(StoredRows stored, int page, MatchedRows matched) {
        Block rows = stored.page(page);
        int[] positions = new int[rows.rowCount()];
        return select(
                rows, true, positions, matched.select(page, rows.rowCount(), type == JoinType.RIGHT_SEMI, positions));
    }

    private @Nullable Block select(Block side, boolean stored, int[] rows, int count) {
        if (count == 0) {
            return null;
        }
        Selection selection = new Selection(count == side.rowCount() ? Rows.all(count) : rows, count);
        return Block.make(columns.type(), count, index -> {
            JoinColumns.Origin origin = columns.origins().get(index);
            return origin.stored() == stored
                    ? selection.applyTo(side.column(origin.channel()))
                    : Vectors.constant(pool, columns.type().type(index), null, count);
        });
    }

    private Vector marks(boolean[] found, boolean @Nullable [] unknown, int count) {
        FixedVector marks = FixedVector.allocate(pool, Type.BOOLEAN, Byte.BYTES, unknown, count);
        long address = marks.address();
        for (int row = 0; row < count; row++) {
            Memory.setByteAt(address, row, (byte) (found[row] ? 1 : 0));
        }
        return marks;
    }
}
