package dev.sluice.internal.sort;

/**
 * A run of output positions whose rows are known, but not yet their order among themselves.
 *
 * @param ids the arrangement that has those rows at those positions
 * @param level the first word in which they may differ
 */
record Range(int from, int to, RowIds ids, long level) {
    int size() {
        return to - from;
    }
}
