package dev.sluice.internal.vector;

import java.util.Arrays;

/** Arrays of row numbers, which is how a selection of rows is passed around. */
public final class Rows {
    /** The most rows that a task may be asked to put in one batch. */
    public static final int MAX_BATCH = 1 << 16;

    private static final int[] IDENTITY = range(0, MAX_BATCH);
    private static final int[] ZEROS = new int[MAX_BATCH];

    private Rows() {}

    /** 0, 1, 2 and so on, at least {@code count} of them. Shared: never write to it. */
    public static int[] all(int count) {
        return count <= MAX_BATCH ? IDENTITY : range(0, count);
    }

    /** Whether {@code rows} is known to be 0, 1, 2 and so on, so that a kernel can skip the indirection. */
    public static boolean isDense(int[] rows) {
        return rows == IDENTITY;
    }

    /** A new array of {@code count} consecutive rows. */
    public static int[] range(int from, int count) {
        int[] rows = new int[count];
        Arrays.setAll(rows, i -> from + i);
        return rows;
    }

    static int[] zeros(int count) {
        return count <= MAX_BATCH ? ZEROS : new int[count];
    }

    /** Sets {@code out[i] = inner[outer[i]]}; {@code out} may be {@code outer}. */
    public static int[] compose(int[] inner, int[] outer, int count, int[] out) {
        for (int i = 0; i < count; i++) {
            out[i] = inner[outer[i]];
        }
        return out;
    }
}
