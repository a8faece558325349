package dev.sluice.formats.internal.parquet.read;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The rows of a row group that the next batch will have: {@code first + rows[i]}, for the first {@code count}, rising. */
final class Selection {
    private static final int[] IDENTITY = IntStream.range(0, 1 << 14).toArray();

    long first;
    int[] rows = {};
    int count;

    /** Fills the start of an array with 0, 1, 2 and so on. */
    static void number(int[] rows, int count) {
        System.arraycopy(IDENTITY, 0, rows, 0, Math.min(count, IDENTITY.length));
        for (int row = IDENTITY.length; row < count; row++) {
            rows[row] = row;
        }
    }

    /** Selects all of a run of rows. */
    void reset(long firstRow, int size) {
        rows = rows.length < size ? new int[size] : rows;
        number(rows, size);
        first = firstRow;
        count = size;
    }

    long row(int index) {
        return first + rows[index];
    }

    /** The index of the first selected row at or after {@code row}. */
    int indexOf(long row) {
        if (row > row(count - 1)) {
            return count;
        }
        int found = Arrays.binarySearch(rows, 0, count, (int) (row - first));
        return found < 0 ? -found - 1 : found;
    }
}
