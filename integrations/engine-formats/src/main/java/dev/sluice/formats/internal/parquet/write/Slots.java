package dev.sluice.formats.internal.parquet.write;

import dev.sluice.batch.Column;
import java.util.Arrays;

/**
 * The places that some rows take in each chunk below one node of the schema. A slot stands for a row of that node's column,
 * or has ended above it, at a null or an empty list. Those that stand for rows do so in order. Immutable.
 */
final class Slots {
    /** A row, or the complement of the definition level at which the slot ended. */
    private final int[] rows;

    private final int[] repetitions;

    private Slots(int[] rows, int[] repetitions) {
        this.rows = rows;
        this.repetitions = repetitions;
    }

    static Slots ofRows(int count) {
        int[] rows = new int[count];
        Arrays.setAll(rows, row -> row);
        return new Slots(rows, new int[count]);
    }

    int count() {
        return rows.length;
    }

    int repetition(int slot) {
        return repetitions[slot];
    }

    /** The slot's definition level, given that of one that stands for a row. */
    int definition(int slot, int defined) {
        return rows[slot] < 0 ? ~rows[slot] : defined;
    }

    /** The rows that slots stand for. */
    int[] liveRows() {
        int[] live = new int[rows.length];
        int count = 0;
        for (int row : rows) {
            if (row >= 0) {
                live[count++] = row;
            }
        }
        return count == live.length ? live : Arrays.copyOf(live, count);
    }

    /** Ends the slots whose rows are null, one level short of the column's. */
    Slots withoutNulls(Column column, int definition) {
        boolean[] nulls = new boolean[column.size()];
        if (!column.readNulls(nulls)) {
            return this;
        }
        int[] left = new int[rows.length];
        Arrays.setAll(left, slot -> rows[slot] >= 0 && nulls[rows[slot]] ? ~(definition - 1) : rows[slot]);
        return new Slots(left, repetitions);
    }

    /** The slots of {@link Column#elements}: one for each element, and one that ends at each empty list. */
    Slots ofElements(Column lists, int definition, int repetition) {
        int[] lengths = new int[lists.size()];
        lists.readLengths(lengths);
        int count = 0;
        for (int row : rows) {
            count += row < 0 ? 1 : Math.max(1, lengths[row]);
        }
        Slots inner = new Slots(new int[count], new int[count]);
        Arrays.fill(inner.repetitions, repetition);
        int next = 0;
        int element = 0;
        for (int slot = 0; slot < rows.length; slot++) {
            int row = rows[slot];
            inner.repetitions[next] = repetitions[slot];
            if (row < 0 || lengths[row] == 0) {
                inner.rows[next++] = row < 0 ? row : ~definition;
                continue;
            }
            for (int i = 0; i < lengths[row]; i++) {
                inner.rows[next++] = element++;
            }
        }
        return inner;
    }
}
