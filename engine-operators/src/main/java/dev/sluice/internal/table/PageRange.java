package dev.sluice.internal.table;

import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Vector;

/** The least and greatest value of a column in one page; {@code min} is the larger if all are null. */
record PageRange(long min, long max) {
    private static final PageRange UNKNOWN = new PageRange(Long.MIN_VALUE, Long.MAX_VALUE);

    /** Known only for columns of {@link Layout#LONG}. */
    static PageRange of(Vector column, Decoded scratch) {
        if (Layout.of(column.type()) != Layout.LONG) {
            return UNKNOWN;
        }
        long[] values = scratch.set(column).longs();
        boolean[] nulls = scratch.nulls();
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = 0; i < column.size(); i++) {
            if (nulls == null || !nulls[i]) {
                min = Math.min(min, values[i]);
                max = Math.max(max, values[i]);
            }
        }
        return new PageRange(min, max);
    }

    /** The fewest bytes that hold every value. */
    int width() {
        long magnitude = min > max ? 0 : Math.max(~min, max);
        if (magnitude <= Short.MAX_VALUE) {
            return magnitude <= Byte.MAX_VALUE ? Byte.BYTES : Short.BYTES;
        }
        return magnitude <= Integer.MAX_VALUE ? Integer.BYTES : Long.BYTES;
    }
}
