package dev.sluice.formats.internal.parquet.read;

import java.util.Arrays;

/** The rows of a row group that the next batch will have: {@code first + rows[i]}, for the first {@code count}, rising. */
final class Selection {
    long first;
    int[] rows = {};
    int count;

    /** Selects all of a run of rows. */
    void reset(long firstRow, int size) {
        // After a batch that kept every row, they are in place.
        if (count < size || rows[size - 1] != size - 1) {
            rows = rows.length < size ? new int[size] : rows;
            for (int row = 0; row < size; row++) {
                rows[row] = row;
            }
        }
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
