package dev.sluice.internal.join.match;

import java.util.Arrays;

/**
 * A list of pairs of a probe row and a stored build row. Either may be {@code NO_ROW}, which makes the pair an <em>outer
 * row</em>: the other row, alone. Loops write straight into the arrays. One thread.
 */
public final class Pairs {
    private int[] probeRows = {};
    private int[] buildIds = {};
    private int size;

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public int[] probeRows() {
        return probeRows;
    }

    public int[] buildIds() {
        return buildIds;
    }

    /** Says how many pairs the arrays now hold. */
    public void setSize(int pairs) {
        size = pairs;
    }

    /** Makes the arrays at least this long. */
    public void makeRoom(int pairs) {
        if (probeRows.length < pairs) {
            int length = Math.max(pairs, 2 * probeRows.length);
            probeRows = Arrays.copyOf(probeRows, length);
            buildIds = Arrays.copyOf(buildIds, length);
        }
    }

    public void add(int probeRow, int buildId) {
        makeRoom(size + 1);
        probeRows[size] = probeRow;
        buildIds[size++] = buildId;
    }

    /** Forgets the first {@code count} pairs. */
    void drop(int count) {
        size -= count;
        System.arraycopy(probeRows, count, probeRows, 0, size);
        System.arraycopy(buildIds, count, buildIds, 0, size);
    }

    /** Whether any of the first {@code count} of {@code rows} is {@code NO_ROW}. */
    static boolean anyMissing(int[] rows, int count) {
        int signs = 0;
        for (int i = 0; i < count; i++) {
            signs |= rows[i];
        }
        return signs < 0;
    }
}
