package dev.sluice.internal.aggregate;

/**
 * Foresees what rows will add to the heap states of users' aggregates, whose sizes are only known afterwards. The first
 * step takes one row, and each later one as many as the growth so far allows. One thread.
 */
final class HeapGrowth {
    private static final int RAMP = 16;

    private final long stepBytes;
    private final boolean keyed;
    private int maxRows = 1;
    private long bytesPerRow;
    private long newStateBytes;

    HeapGrowth(long stepBytes, boolean keyed) {
        this.stepBytes = stepBytes;
        this.keyed = keyed;
    }

    int maxRows() {
        return maxRows;
    }

    long bytesToAdd(int rows) {
        return bytesPerRow * rows;
    }

    void observe(int rows, long grownBytes) {
        long seen = Math.max(0, grownBytes) / rows;
        if (newStateBytes == 0) {
            newStateBytes = seen;
        }
        // With keys, any row may start a group.
        bytesPerRow = Math.max(seen, keyed ? newStateBytes : 0);
        long affordable = Math.min((long) RAMP * maxRows, stepBytes / (bytesPerRow + 1));
        maxRows = (int) Math.max(1, Math.min(Integer.MAX_VALUE, affordable));
    }
}
