package dev.sluice.internal.sort;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** The runs of one sort that wait to be merged, and their owner. Thread-safe. */
final class Runs implements AutoCloseable {
    private final PriorityQueue<Run> bySize = new PriorityQueue<>(1, Comparator.comparingLong(Run::bytes));
    private long bytesToMergeOne = 1;

    /** Takes over a run that is completely written. */
    synchronized void add(Run run) {
        bySize.add(run);
        bytesToMergeOne = Math.max(bytesToMergeOne, run.bytesToMerge());
    }

    synchronized int count() {
        return bySize.size();
    }

    /** The most that a merge holds for any one of them. */
    synchronized long bytesToMergeOne() {
        return bytesToMergeOne;
    }

    /** Hands over the smallest, which are the cheapest to write again. */
    synchronized List<Run> takeSmallest(int count) {
        List<Run> taken = new ArrayList<>(count);
        while (taken.size() < count) {
            taken.add(bySize.remove());
        }
        return taken;
    }

    @Override
    public synchronized void close() {
        bySize.forEach(Run::close);
        bySize.clear();
    }
}
