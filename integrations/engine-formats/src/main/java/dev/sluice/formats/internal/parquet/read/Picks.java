package dev.sluice.formats.internal.parquet.read;

/**
 * Some of a decoder's next values: for each {@code i} from {@code from} up to {@code to}, the one that comes {@code rows[i]
 * - base} places on. The rows rise, and there is at least one.
 */
@SuppressWarnings("ArrayRecordComponent") // A view of its maker's scratch array.
record Picks(int[] rows, int from, int to, int base) {
    int count() {
        return to - from;
    }

    /** How many values there are up to the last picked one, and with it. */
    int span() {
        return rows[to - 1] + 1 - base;
    }

    boolean isAll() {
        return span() == count();
    }
}
