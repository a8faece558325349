package dev.sluice.internal.join.match;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;

import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.StoredColumn;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps a join's batches within a number of bytes. It measures the very values that are paired: an average says nothing
 * about one long string that a hot key repeats. One thread.
 */
final class OutputBudget {
    private final boolean repeatsProbeRows;
    private final long maxBytes;
    private final long fixedRowBytes;
    private final List<JoinColumns.Origin> variableColumns = new ArrayList<>();
    private final Decoded probeValues = new Decoded();
    private long[] pairBytes = {};

    OutputBudget(JoinColumns.Projection columns, boolean repeatsProbeRows, long maxBytes) {
        this.repeatsProbeRows = repeatsProbeRows;
        this.maxBytes = maxBytes;
        long fixed = 0;
        for (int i = 0; i < columns.type().size(); i++) {
            Type type = columns.type().type(i);
            if (Layout.of(type).isFixed()) {
                fixed += Layout.widthOf(type);
            } else {
                variableColumns.add(columns.origins().get(i));
            }
        }
        this.fixedRowBytes = fixed;
    }

    /** How many of the first {@code listed} pairs make one batch; at least one. */
    int pairsThatFit(Block probe, StoredRows stored, Pairs pairs, int listed) {
        // Probe rows that are not repeated came in one batch, so their average is a safe measure.
        long rowBytes = fixedRowBytes;
        boolean measures = false;
        for (JoinColumns.Origin origin : variableColumns) {
            if (needsMeasuring(origin)) {
                measures = true;
            } else {
                rowBytes += probe.column(origin.channel()).bytes() / probe.rowCount();
            }
        }
        int count = (int) Math.min(listed, maxBytes / Math.max(1, rowBytes));
        return Math.max(1, measures ? measure(probe, stored, pairs, count, rowBytes) : count);
    }

    private boolean needsMeasuring(JoinColumns.Origin origin) {
        return origin.stored() || repeatsProbeRows;
    }

    private int measure(Block probe, StoredRows stored, Pairs pairs, int count, long rowBytes) {
        pairBytes = pairBytes.length < count ? new long[pairs.buildIds().length] : pairBytes;
        Arrays.fill(pairBytes, 0, count, rowBytes);
        for (JoinColumns.Origin origin : variableColumns) {
            if (origin.stored()) {
                addStored(stored.column(origin.channel()), pairs.buildIds(), count);
            } else if (repeatsProbeRows) {
                addProbed(
                        probeValues.set(probe.column(origin.channel()), withoutGaps(pairs.probeRows(), count), count));
            }
        }
        long total = 0;
        for (int i = 0; i < count; i++) {
            total += pairBytes[i];
            if (total > maxBytes) {
                return i;
            }
        }
        return count;
    }

    private void addStored(StoredColumn column, int[] ids, int count) {
        for (int i = 0; i < count; i++) {
            if (ids[i] != NO_ROW) {
                pairBytes[i] += bytesAt(column.pageOf(ids[i]), ids[i] & StoredRows.PAGE_MASK);
            }
        }
    }

    /** Measures the first row in place of a missing one, which errs on the safe side. */
    private static int[] withoutGaps(int[] rows, int count) {
        return Pairs.anyMissing(rows, count)
                ? Arrays.stream(rows, 0, count).map(row -> Math.max(0, row)).toArray()
                : rows;
    }

    private void addProbed(Decoded values) {
        FlatVector base = values.base();
        int[] positions = values.positions();
        for (int i = 0, count = values.count(); i < count; i++) {
            pairBytes[i] += bytesAt(base, positions[i]);
        }
    }

    private static long bytesAt(FlatVector vector, int position) {
        return vector instanceof BytesVector bytes
                ? (long) Integer.BYTES + bytes.lengthAt(position)
                : bytesBetween(vector, position, position + 1);
    }

    private static long bytesBetween(FlatVector vector, int from, int to) {
        long count = (long) to - from;
        if (vector instanceof FixedVector fixed) {
            return fixed.width() * count;
        }
        if (vector instanceof BytesVector bytes) {
            return Integer.BYTES * count + bytes.addressAt(to) - bytes.addressAt(from);
        }
        if (vector instanceof ArrayVector lists) {
            return Integer.BYTES * count + bytesBetween(lists.elements(), lists.startAt(from), lists.startAt(to));
        }
        long total = 0;
        for (FlatVector field : ((RowVector) vector).fields()) {
            total += bytesBetween(field, from, to);
        }
        return total;
    }
}
