package dev.sluice.internal.aggregate;

import dev.sluice.operator.OperatorContext;

/**
 * The sizes at which an aggregation changes its method. None changes an answer, and tests shrink them.
 *
 * @param tableGroups a table with this many groups is full, which keeps it near the cache and its rehashing short
 * @param tableBytes so is one whose keys and states take this much
 * @param soloGroups if no driver has more groups than this, one driver merges them all
 */
record Thresholds(int tableGroups, long tableBytes, int soloGroups) {
    /** The batch that fills a table must not double its index. */
    static final Thresholds DEFAULT = new Thresholds((1 << 18) - Aggregator.BLOCK_ROWS, 32 << 20, 1 << 13);

    private static final int SHARES_OF_THE_LIMIT = 16;
    private static final int PARTITIONS_PER_DRIVER = 4;
    private static final long LEAST_SHARE = 64 << 10;
    private static final int INDEX_BYTES_PER_GROUP = 16;
    private static final long LEAST_SPILLED_BLOCK = 32 << 10;

    /** The part of the memory limit that the keys and states in one driver's table may take. */
    static long share(OperatorContext context) {
        return Math.max(LEAST_SHARE, context.task().memoryLimit() / SHARES_OF_THE_LIMIT / context.driverCount());
    }

    /** These, or smaller ones if an operator's {@link #share} calls for that. */
    Thresholds within(OperatorContext context) {
        long share = share(context);
        int groups = (int) Math.min(tableGroups, share / INDEX_BYTES_PER_GROUP);
        return new Thresholds(groups, Math.min(tableBytes, share), Math.min(soloGroups, groups));
    }

    /** How many partitions suit drivers that each end with this many groups: some for each, and none tiny. */
    int fanout(int groups, int drivers) {
        long wanted = Math.max(PARTITIONS_PER_DRIVER, groups / Math.max(1, soloGroups)) * (long) drivers;
        return groups <= soloGroups ? 1 : (int) Math.min(Partitioner.FANOUT, wanted);
    }

    /** About the most that one step moves into or out of a table. */
    long stepBytes() {
        return tableBytes / 4;
    }

    /** The rows at which a partition's block is ended, and so first counts toward compaction. */
    int partitionBlockRows() {
        return Math.min(Aggregator.BLOCK_ROWS / 2, tableGroups);
    }

    /** The most bytes of a partition's block: those under way in all partitions take about as much as a table. */
    long partitionBlockBytes() {
        return Math.max(LEAST_SPILLED_BLOCK, tableBytes / Partitioner.FANOUT);
    }

    /** How many rows go by before a costly decision is looked at again. */
    long patienceRows() {
        return 16L * tableGroups;
    }
}
