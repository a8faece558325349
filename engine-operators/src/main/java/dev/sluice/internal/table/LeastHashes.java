package dev.sluice.internal.table;

import dev.sluice.internal.memory.Hash;
import java.util.Arrays;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * The least hashes of a set of values, which are a fair sample of it however often each value repeats. The closer they lie,
 * the larger the set. A set of fewer than {@link #KEPT} is counted exactly, and others within about 2%. One thread.
 */
final class LeastHashes {
    private static final int KEPT = 2048;

    private final NavigableSet<Long> least = new TreeSet<>();

    /** Spares the tree a search for each repeat of a value. */
    private final long[] recent = new long[4 * KEPT];

    private long ceiling = Long.MAX_VALUE;

    LeastHashes() {
        Arrays.fill(recent, -1);
    }

    void add(long hash) {
        long mixed = Hash.combine(1, hash) >>> 1;
        int slot = (int) mixed & (recent.length - 1);
        if (mixed <= ceiling && recent[slot] != mixed) {
            recent[slot] = mixed;
            keep(mixed);
        }
    }

    /**
     * The distinct values of a whole that is {@code times} as large as two like parts of it together. The more values the
     * parts have in common, the fewer new ones each further part brings; parts of a clustered column have none in common.
     */
    static double distinctInWhole(LeastHashes first, LeastHashes second, double times) {
        LeastHashes both = new LeastHashes();
        first.least.forEach(both::keep);
        second.least.forEach(both::keep);
        int size = both.least.size();
        double seen = size < KEPT ? size : (KEPT - 1) * (Long.MAX_VALUE / (double) both.ceiling);
        long common = both.least.stream()
                .filter(hash -> first.least.contains(hash) && second.least.contains(hash))
                .count();
        if (common == 0) {
            return seen * times;
        }
        double chanceToMiss = Math.pow((size - common) / (double) (size + common), 2);
        return seen * (1 - Math.pow(chanceToMiss, times)) / (1 - chanceToMiss);
    }

    private void keep(long mixed) {
        least.add(mixed);
        if (least.size() > KEPT) {
            least.pollLast();
        }
        if (least.size() == KEPT) {
            ceiling = least.last();
        }
    }
}
