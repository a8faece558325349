package dev.sluice.internal.join.table;

import static dev.sluice.internal.join.table.HashIndex.ROWS_AT_ONCE;
import static dev.sluice.internal.vector.StoredRows.PAGE_MASK;

import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.BytesVector;
import dev.sluice.internal.vector.StoredColumn;

/**
 * Compares a batch of strings with the stored ones that their hashes led to: first all lengths, then all first words, then
 * all second words and so on. No branch depends on a string, so cache misses overlap. One thread.
 */
final class StringComparison {
    /** What lies beyond this is compared a string at a time. */
    private static final int SHORT_BYTES = 3 * Long.BYTES;

    private int[] rows = {};
    private int[] lengths = {};
    private long[] stored = {};
    private long[] probed = {};

    /** Whether each string equals that of the stored row which {@code ids} has for it, where it has one. Neither is null. */
    boolean allEqual(StoredColumn column, int[] ids, BytesVector strings, int[] positions, int count) {
        makeRoom(Math.min(count, ROWS_AT_ONCE));
        boolean equal = true;
        for (int first = 0; first < count; first += ROWS_AT_ONCE) {
            int found = listFound(ids, first, Math.min(count, first + ROWS_AT_ONCE));
            equal &= locate(column, ids, strings, positions, found) && bytesEqual(found);
        }
        return equal;
    }

    private boolean bytesEqual(int count) {
        int left = count;
        for (int offset = 0; offset < SHORT_BYTES && left > 0; offset += Long.BYTES) {
            if (!wordsEqual(offset, left)) {
                return false;
            }
            left = keepLongerThan(offset + Long.BYTES, left);
        }
        boolean equal = true;
        for (int i = 0; i < left; i++) {
            equal &= Bytes.equal(stored[i] + SHORT_BYTES, probed[i] + SHORT_BYTES, lengths[i] - SHORT_BYTES);
        }
        return equal;
    }

    private int listFound(int[] ids, int first, int end) {
        int found = 0;
        for (int row = first; row < end; row++) {
            rows[found] = row;
            found += ~ids[row] >>> 31;
        }
        return found;
    }

    /** Returns whether the lengths are equal. */
    private boolean locate(StoredColumn column, int[] ids, BytesVector strings, int[] positions, int count) {
        int difference = 0;
        for (int i = 0; i < count; i++) {
            int id = ids[rows[i]];
            BytesVector page = (BytesVector) column.pageOf(id);
            stored[i] = page.addressAt(id & PAGE_MASK);
            lengths[i] = page.lengthAt(id & PAGE_MASK);
        }
        for (int i = 0; i < count; i++) {
            int position = positions[rows[i]];
            probed[i] = strings.addressAt(position);
            difference |= lengths[i] ^ strings.lengthAt(position);
        }
        return difference == 0;
    }

    private boolean wordsEqual(int offset, int count) {
        long difference = 0;
        for (int i = 0; i < count; i++) {
            int bytes = Math.min(Long.BYTES, lengths[i] - offset);
            difference |=
                    Memory.getPartialLong(stored[i] + offset, bytes) ^ Memory.getPartialLong(probed[i] + offset, bytes);
        }
        return difference == 0;
    }

    private int keepLongerThan(int bytes, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int length = lengths[i];
            lengths[kept] = length;
            stored[kept] = stored[i];
            probed[kept] = probed[i];
            kept += (bytes - length) >>> 31;
        }
        return kept;
    }

    private void makeRoom(int count) {
        if (rows.length < count) {
            int length = Math.max(count, 2 * rows.length);
            rows = new int[length];
            lengths = new int[length];
            stored = new long[length];
            probed = new long[length];
        }
    }
}
