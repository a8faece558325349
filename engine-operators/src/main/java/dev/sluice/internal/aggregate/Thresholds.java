package dev.sluice.internal.aggregate;

/**
 * The sizes at which an aggregation changes its method. None changes an answer, and tests shrink them.
 *
 * @param tableGroups a table with this many groups is full, which keeps it near the cache and its rehashing short
 * @param tableBytes so is one whose keys and states take this much
 * @param soloGroups if no driver has more groups than this, one driver merges them all
 */
record Thresholds(int tableGroups, long tableBytes, int soloGroups) {
    static final Thresholds DEFAULT = new Thresholds(1 << 18, 32 << 20, 1 << 13);

    /** The rows at which a partition's block is ended, and so first counts toward compaction. */
    int partitionBlockRows() {
        return Math.min(Aggregator.BLOCK_ROWS / 2, tableGroups);
    }

    /** How many rows go by before a costly decision is looked at again. */
    long patienceRows() {
        return 16L * tableGroups;
    }
}
