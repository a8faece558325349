package dev.sluice.internal.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jctools.queues.MpmcUnboundedXaddArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of one share that could run now, in levels by how much time their tasks have had. Lock-free.
 *
 * <p>The first level goes first. A later one gets a turn out of order once the others have run for a few slices since its
 * last, so long tasks keep a share of the threads under any load, and yet a short query seldom meets such a turn at all.
 */
final class ReadyQueues {
    private static final long[] LEVEL_ENDS_NANOS = {5_000_000, 200_000_000, Long.MAX_VALUE};
    private static final long[] PATIENCE_NANOS = {0, 4 * Job.SLICE_NANOS, 8 * Job.SLICE_NANOS};
    private static final int CHUNK_SIZE = 64;

    private final List<Queue<Job>> levels = new ArrayList<>();

    /** The time that all jobs have run, and what it was at each level's last turn. */
    private final AtomicLong nanosRun = new AtomicLong();

    private final AtomicLongArray lastTurns = new AtomicLongArray(LEVEL_ENDS_NANOS.length);

    ReadyQueues() {
        for (int level = 0; level < LEVEL_ENDS_NANOS.length; level++) {
            levels.add(new MpmcUnboundedXaddArrayQueue<>(CHUNK_SIZE));
        }
    }

    void add(Job job) {
        long used = job.taskNanos();
        int level = 0;
        while (used > LEVEL_ENDS_NANOS[level]) {
            level++;
        }
        levels.get(level).add(job);
    }

    @Nullable
    Job poll() {
        long now = nanosRun.get();
        Job job = null;
        for (int level = levels.size() - 1; job == null && level > 0; level--) {
            job = now - lastTurns.get(level) > PATIENCE_NANOS[level] ? turn(level, now) : null;
        }
        for (int level = 0; job == null && level < levels.size(); level++) {
            job = turn(level, now);
        }
        return job;
    }

    static boolean isShort(long taskNanos) {
        return taskNanos <= LEVEL_ENDS_NANOS[0];
    }

    static boolean isLong(long taskNanos) {
        return taskNanos > LEVEL_ENDS_NANOS[LEVEL_ENDS_NANOS.length - 2];
    }

    long nanosRun() {
        return nanosRun.get();
    }

    void ran(long nanos) {
        nanosRun.addAndGet(nanos);
    }

    boolean isEmpty() {
        for (Queue<Job> level : levels) {
            if (!level.isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Job turn(int level, long now) {
        lastTurns.lazySet(level, now);
        return levels.get(level).poll();
    }
}
