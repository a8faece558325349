package dev.sluice.internal.join.table;

import static dev.sluice.internal.join.table.JoinTable.NO_ROW;
import static dev.sluice.internal.vector.StoredRows.PAGE_MASK;

import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.internal.vector.StoredColumn;
import dev.sluice.internal.vector.StoredRows;
import dev.sluice.internal.vector.Vector;
import java.util.List;

/** Compares the keys of stored build rows with each other and with probe rows. A null equals a null. */
final class StoredKeys {
    private final StoredRows rows;
    private final List<TableKey> keys;
    private final int[] channels;

    StoredKeys(StoredRows rows, List<TableKey> keys) {
        this.rows = rows;
        this.keys = List.copyOf(keys);
        this.channels = keys.stream().mapToInt(TableKey::channel).toArray();
    }

    boolean matchesNulls(int key) {
        return keys.get(key).matchesNulls();
    }

    StoredRows rows() {
        return rows;
    }

    int[] channels() {
        return channels;
    }

    boolean equal(int id, int otherId) {
        for (int channel : channels) {
            StoredColumn column = rows.column(channel);
            if (!equal(column, id, column.pageOf(otherId), otherId & PAGE_MASK)) {
                return false;
            }
        }
        return true;
    }

    boolean equal(int id, Block probe, int[] probeChannels, int row) {
        for (int key = 0; key < channels.length; key++) {
            Vector values = probe.column(probeChannels[key]);
            if (!equal(rows.column(channels[key]), id, values.base(), values.position(row))) {
                return false;
            }
        }
        return true;
    }

    /** Whether each of {@code values} equals one key of the row that {@code ids} has for it, where it has one. */
    boolean allEqual(int key, Decoded values, int[] ids, StringComparison comparison) {
        StoredColumn column = rows.column(channels[key]);
        int[] positions = values.positions();
        int count = values.count();
        FlatVector base = values.base();
        if (Layout.of(base.type()) == Layout.LONG && !matchesNulls(key)) {
            return allEqual(column, ids, values.longs(), count);
        }
        if (base instanceof BytesVector strings && !matchesNulls(key)) {
            return comparison.allEqual(column, ids, strings, positions, count);
        }
        boolean equal = true;
        for (int i = 0; i < count; i++) {
            equal &= ids[i] == NO_ROW || equal(column, ids[i], base, positions[i]);
        }
        return equal;
    }

    private static boolean allEqual(StoredColumn column, int[] ids, long[] values, int count) {
        long difference = 0;
        for (int i = 0; i < count; i++) {
            if (ids[i] != NO_ROW) {
                difference |= ((FixedVector) column.pageOf(ids[i])).longAt(ids[i] & PAGE_MASK) ^ values[i];
            }
        }
        return difference == 0;
    }

    private static boolean equal(StoredColumn column, int id, FlatVector other, int otherPosition) {
        FlatVector page = column.pageOf(id);
        int position = id & PAGE_MASK;
        if (page.isNull(position) || other.isNull(otherPosition)) {
            return page.isNull(position) && other.isNull(otherPosition);
        }
        if (page instanceof BytesVector stored && other instanceof BytesVector bytes) {
            int length = stored.lengthAt(position);
            return length == bytes.lengthAt(otherPosition)
                    && Bytes.equal(stored.addressAt(position), bytes.addressAt(otherPosition), length);
        }
        return Ordering.compare(page, position, other, otherPosition) == 0;
    }
}
