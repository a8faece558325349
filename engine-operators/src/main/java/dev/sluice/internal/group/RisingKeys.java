package dev.sluice.internal.group;

import dev.sluice.internal.vector.Rows;
import dev.sluice.internal.vector.Vector;

/**
 * Numbers the values of a lone key for as long as they never fall, as ids and times often do. Each row is then of the
 * last group or of a new one, and no index is needed until one does. One thread.
 */
final class RisingKeys {
    private final FixedKeys column;
    private final HashIndex successor;
    private boolean fell;
    private int size;
    private long last;
    private int[] starts = {};

    RisingKeys(FixedKeys column, HashIndex successor) {
        this.column = column;
        this.successor = successor;
    }

    /** How many groups there are that no index knows. */
    int size() {
        return size;
    }

    /** Sets the group of every row and returns true, or returns false from the first batch in which a key falls. */
    boolean find(Vector keys, int[] groups) {
        int count = keys.size();
        if (fell || count == 0) {
            return !fell;
        }
        column.load(keys, Rows.all(count), count);
        long[] words = column.words();
        fell = column.hasNulls() || (size > 0 && words[0] < last) || fall(words, count);
        if (fell) {
            successor.adopt(column, size, count);
            size = 0;
            return false;
        }
        starts = starts.length < count ? new int[count] : starts;
        int added = number(words, count, groups);
        column.append(starts, added, size);
        size += added;
        last = words[count - 1];
        return true;
    }

    void reset() {
        fell = false;
        size = 0;
    }

    private static boolean fall(long[] words, int count) {
        for (int i = 1; i < count; i++) {
            if (words[i] < words[i - 1]) {
                return true;
            }
        }
        return false;
    }

    /** Leaves the rows that start a group in {@link #starts}, and returns how many they are. */
    private int number(long[] words, int count, int[] groups) {
        int added = 0;
        long previous = size == 0 ? ~words[0] : last;
        for (int i = 0; i < count; i++) {
            long change = words[i] ^ previous;
            previous = words[i];
            starts[added] = i;
            added += (int) ((change | -change) >>> 63);
            groups[i] = size + added - 1;
        }
        return added;
    }
}
