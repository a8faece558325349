package dev.sluice.internal.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;
import org.jctools.queues.MpmcUnboundedXaddArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that could run now, in levels by how much time their tasks have had. Lock-free.
 *
 * <p>Each level is offered about four times the turns of the next, so short tasks go first and long ones still move.
 */
final class ReadyQueues {
    private static final long[] LEVEL_ENDS_NANOS = {5_000_000, 200_000_000, Long.MAX_VALUE};
    private static final int CHUNK_SIZE = 256;

    private final List<Queue<Job>> levels = new ArrayList<>();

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
        // A random word ends in 2n zeros or more once in 4^n draws, which gives the weights with no shared counter.
        int drawn = Integer.numberOfTrailingZeros(ThreadLocalRandom.current().nextInt()) / 2;
        Job job = levels.get(Math.min(drawn, levels.size() - 1)).poll();
        for (int level = 0; job == null && level < levels.size(); level++) {
            job = levels.get(level).poll();
        }
        return job;
    }

    boolean isEmpty() {
        for (Queue<Job> level : levels) {
            if (!level.isEmpty()) {
                return false;
            }
        }
        return true;
    }
}
