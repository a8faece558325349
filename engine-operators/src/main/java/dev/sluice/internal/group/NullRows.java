package dev.sluice.internal.group;

import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.Rows;

/** The indexes of the nulls among some rows, so that handling them costs by the null and not by the row. One thread. */
final class NullRows {
    private int[] indexes = {};
    private int count;

    void find(Decoded values) {
        long validity = values.base().validity();
        int rows = values.count();
        count = 0;
        if (validity != 0) {
            indexes = indexes.length < rows ? new int[rows] : indexes;
            int inWords = Rows.isDense(values.positions()) ? rows & -Long.SIZE : 0;
            findInWords(validity, inWords);
            findOneByOne(validity, values.positions(), inWords, rows);
        }
    }

    int count() {
        return count;
    }

    void replace(long[] words, long replacement) {
        for (int i = 0; i < count; i++) {
            words[indexes[i]] = replacement;
        }
    }

    void replace(int[] values, int replacement) {
        for (int i = 0; i < count; i++) {
            values[indexes[i]] = replacement;
        }
    }

    private void findInWords(long validity, int rows) {
        for (int first = 0; first < rows; first += Long.SIZE) {
            for (long nulls = ~Memory.longAt(validity, first / Long.SIZE); nulls != 0; nulls &= nulls - 1) {
                indexes[count++] = first + Long.numberOfTrailingZeros(nulls);
            }
        }
    }

    private void findOneByOne(long validity, int[] positions, int from, int rows) {
        int found = count;
        for (int i = from; i < rows; i++) {
            indexes[found] = i;
            found += (~Memory.byteAt(validity, positions[i] >>> 3) >>> (positions[i] & 7)) & 1;
        }
        count = found;
    }
}
