package dev.sluice.internal.join.filter;

import dev.sluice.internal.filter.BitmapLookup;
import dev.sluice.internal.filter.RowMask;
import dev.sluice.internal.join.table.KeyRange;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Vector;

/** An exact set of integers: a bit for each value of their range, and a clear one after them. */
final class KeyBitmap extends KeySet {
    private final long min;
    private final long width;
    private long distinct;

    KeyBitmap(KeyRange range) {
        super(range.width() / Long.SIZE + 1);
        this.min = range.min();
        this.width = range.width();
    }

    @Override
    void add(Decoded values) {
        long[] keys = values.longs();
        boolean[] nulls = values.nulls();
        long address = bits.address();
        long added = 0;
        for (int i = 0, count = values.count(); i < count; i++) {
            long offset = keys[i] - min;
            // The range was taken from memory that the user may since have overwritten.
            if ((nulls == null || !nulls[i]) && offset >= 0 && offset < width) {
                int index = (int) (offset >>> 6);
                long word = Memory.longAt(address, index);
                added += (~word >>> offset) & 1;
                Memory.setLongAt(address, index, word | (1L << offset));
            }
        }
        distinct += added;
    }

    @Override
    int select(Decoded values, int[] rows, int[] out) {
        return select(bits.address(), min, width, values.longs(), rows, values.count(), out);
    }

    @Override
    boolean narrow(Vector values, RowMask mask) {
        return width <= Integer.MAX_VALUE
                && new BitmapLookup(bits.address(), (int) min, (int) width).narrow(values, mask);
    }

    @Override
    boolean isWholeRange() {
        return distinct == width;
    }

    private static int select(long bitmap, long min, long width, long[] keys, int[] rows, int count, int[] out) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            long offset = keys[i] - min;
            long inside = ((offset - width) & ~offset) >> 63; // All ones or all zeros: a branch would mispredict.
            long word = Memory.longAt(bitmap, (int) ((offset & inside) >>> 6));
            out[kept] = rows[i];
            kept += (int) ((word >>> offset) & inside & 1);
        }
        return kept;
    }
}
