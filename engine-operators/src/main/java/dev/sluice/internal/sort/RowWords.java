package dev.sluice.internal.sort;

import dev.sluice.internal.vector.StoredColumn;
import dev.sluice.internal.vector.StoredRows;

/**
 * The words of all keys of the rows from a {@link SortBuffer}, one key after another. A <em>level</em> names one word:
 * a key in its high half, and a depth in that key in its low half. Thread-safe.
 */
final class RowWords {
    static final long FIRST_LEVEL = 0;

    /** The level after the last word of the last key: rows that get here together are equal. */
    static final long EQUAL = -1;

    private final KeyWords[] keys;
    private final StoredColumn[] columns;

    RowWords(SortOrder order, StoredRows rows) {
        this.keys = new KeyWords[order.keys().size()];
        this.columns = new StoredColumn[keys.length];
        int nextNested = order.type().size();
        for (int key = 0; key < keys.length; key++) {
            boolean nested = NestedKeys.isNested(order.type().type(order.channel(key)));
            int channel = nested ? nextNested++ : order.channel(key);
            keys[key] = new KeyWords(rows.type().type(channel), order.keys().get(key));
            columns[key] = rows.column(channel);
        }
    }

    /** Sets {@code words[i]} to the word at {@code level} of row {@code ids[i]}, for a run of indices. */
    void load(long level, int[] ids, int from, int to, long[] words) {
        int key = (int) (level >>> Integer.SIZE);
        keys[key].load(columns[key], (int) level, ids, from, to, words);
    }

    /** The level that orders rows which all have {@code word} at {@code level}. */
    long nextLevel(long level, long word) {
        long key = level >>> Integer.SIZE;
        int depth = keys[(int) key].nextDepth((int) level, word);
        if (depth != KeyWords.END) {
            return (key << Integer.SIZE) | depth;
        }
        return key + 1 < keys.length ? (key + 1) << Integer.SIZE : EQUAL;
    }
}
