package dev.sluice.internal.sort;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The work that one sort has left, in pieces of bounded size that any {@link SortWorker} may do and that may add more.
 * The piece nearest the front of the output goes first, so the first rows are ready long before the last, and rows
 * that nobody reads are never put in order. Thread-safe, under its own monitor.
 */
final class SortJobs {
    private final PriorityQueue<Job> queued = new PriorityQueue<>(Comparator.comparingInt(Job::position));

    /** Queued and running jobs. Setting the sort up counts as the first, so workers wait for that as for any other. */
    private int unfinished = 1;

    private volatile boolean hasQueued;

    synchronized void add(int position, Consumer<SortWorker> work) {
        queued.add(new Job(position, work));
        unfinished++;
        hasQueued = true;
    }

    /** Whether a job waits for a worker. It takes no lock. */
    boolean hasQueued() {
        return hasQueued;
    }

    /** Runs the first job, if there is one. A job that throws is never finished, so neither is the sort. */
    void runNext(SortWorker worker) {
        Job job = take();
        if (job != null) {
            job.work.accept(worker);
            finishOne();
        }
    }

    synchronized void finishOne() {
        unfinished--;
    }

    /** Whether there is nothing to do until a running job ends. */
    synchronized boolean isStarved() {
        return queued.isEmpty() && unfinished > 0;
    }

    synchronized boolean isFinished() {
        return unfinished == 0;
    }

    private synchronized @Nullable Job take() {
        Job job = queued.poll();
        hasQueued = !queued.isEmpty();
        return job;
    }

    private record Job(int position, Consumer<SortWorker> work) {}
}
