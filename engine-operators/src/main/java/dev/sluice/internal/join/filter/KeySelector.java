package dev.sluice.internal.join.filter;

import dev.sluice.internal.filter.RowMask;
import dev.sluice.internal.filter.RowSelector;
import dev.sluice.internal.join.table.DictionaryAnswers;
import dev.sluice.internal.vector.Decoded;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;

/** Keeps the rows whose value may be in a key set; once that is freed, it keeps every row. One thread. */
final class KeySelector implements RowSelector {
    private final KeySet keys;
    private final Decoded values = new Decoded();
    private final DictionaryAnswers dictionaryAnswers = new DictionaryAnswers(this::testEntries);

    KeySelector(KeySet keys) {
        this.keys = keys;
    }

    @Override
    public int select(Vector vector, int[] rows, int count, int[] out) {
        if (!keys.tryRetain()) {
            System.arraycopy(rows, 0, out, 0, count);
            return count;
        }
        try (keys) {
            int[] passes = dictionaryAnswers.of(vector, count);
            return passes == null
                    ? selectEach(vector, rows, count, out)
                    : selectByEntry(passes, vector, rows, count, out);
        }
    }

    @Override
    public boolean narrow(Vector vector, RowMask mask) {
        if (!keys.tryRetain()) {
            return true;
        }
        try (keys) {
            return keys.narrow(vector, mask);
        }
    }

    /** Nulls go last, when few rows are left to look at. */
    private int selectEach(Vector vector, int[] rows, int count, int[] out) {
        int passed = keys.select(values.set(vector, rows, count), rows, out);
        boolean[] nulls =
                vector.base().mayHaveNulls() ? values.set(vector, out, passed).nulls() : null;
        if (nulls == null) {
            return passed;
        }
        int present = 0;
        for (int i = 0; i < passed; i++) {
            out[present] = out[i];
            present += nulls[i] ? 0 : 1;
        }
        return present;
    }

    private int selectByEntry(int[] passes, Vector vector, int[] rows, int count, int[] out) {
        int[] entries = values.set(vector, rows, count).positions();
        int kept = 0;
        for (int i = 0; i < count; i++) {
            out[kept] = rows[i];
            kept += passes[entries[i]];
        }
        return kept;
    }

    /** 1 for each entry that passes, and 0 for the others. */
    private int[] testEntries(FlatVector dictionary) {
        int size = dictionary.size();
        int[] passing = new int[size];
        int[] passes = new int[size];
        for (int i = selectEach(dictionary, Rows.all(size), size, passing) - 1; i >= 0; i--) {
            passes[passing[i]] = 1;
        }
        return passes;
    }
}
