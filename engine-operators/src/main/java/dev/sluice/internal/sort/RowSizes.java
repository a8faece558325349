package dev.sluice.internal.sort;

import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.RowVector;
import dev.sluice.internal.vector.StoredColumn;
import dev.sluice.internal.vector.StoredRows;
import java.util.Arrays;

/** Measures the strings and lists of stored rows, of which a few may be far larger than the average. Thread-safe. */
final class RowSizes {
    private final StoredRows rows;
    private final int[] varying;

    /** Looks at the first {@code columns} only. */
    RowSizes(StoredRows rows, int columns) {
        this.rows = rows;
        int[] channels = new int[columns];
        int count = 0;
        for (int channel = 0; channel < columns; channel++) {
            if (!Layout.of(rows.type().type(channel)).isFixed()) {
                channels[count++] = channel;
            }
        }
        this.varying = Arrays.copyOf(channels, count);
    }

    /** How many rows from {@code ids[from]} on, from 1 to {@code maxRows}, make a block of about {@code maxBytes}. */
    int rowsPerBlock(int[] ids, int from, int maxRows, long maxBytes) {
        int count = rows.rowsPerBatch(maxRows, maxBytes);
        while (count > 1 && rows.bytes() > 2 * maxBytes && varyingBytes(ids, from, from + count) > 2 * maxBytes) {
            count /= 2;
        }
        return count;
    }

    private long varyingBytes(int[] ids, int from, int to) {
        long bytes = 0;
        for (int channel : varying) {
            StoredColumn column = rows.column(channel);
            for (int i = from; i < to; i++) {
                int position = ids[i] & StoredRows.PAGE_MASK;
                FlatVector page = column.pageOf(ids[i]);
                bytes += page instanceof BytesVector strings
                        ? strings.lengthAt(position)
                        : bytes(page, position, position + 1);
            }
        }
        return bytes;
    }

    private static long bytes(FlatVector vector, int from, int to) {
        long offsets = (long) Integer.BYTES * (to - from);
        if (vector instanceof BytesVector strings) {
            return offsets + strings.addressAt(to) - strings.addressAt(from);
        }
        if (vector instanceof ArrayVector lists) {
            return offsets + bytes(lists.elements(), lists.startAt(from), lists.startAt(to));
        }
        if (vector instanceof FixedVector fixed) {
            return (long) fixed.width() * (to - from);
        }
        long bytes = 0;
        for (FlatVector field : ((RowVector) vector).fields()) {
            bytes += bytes(field, from, to);
        }
        return bytes;
    }
}
