package dev.sluice.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A pool of four pages, whose cache is meant to hold one. */
class PageSourceTest {
    private static final long PAGE = 1 << 20;

    private final BufferAllocator system = new RootAllocator();
    private final Pool pool = Pool.root("engine", 4 * PAGE, system);
    private final Queue<Runnable> jobs = new ArrayDeque<>();

    @AfterEach
    void closingFreesEveryPageAtOnce() {
        pool.close();
        system.close();
    }

    @Test
    void pagesPastTheCacheAreUnchargedAtOnceAndFreedByOneJob() {
        fillAndRelease(jobs::add);
        assertThat(pool.usedBytes()).isZero();
        assertThat(system.getAllocatedMemory()).isEqualTo(4 * PAGE);

        jobs.remove().run();

        assertThat(jobs).isEmpty();
        assertThat(system.getAllocatedMemory()).isEqualTo(PAGE);
    }

    @Test
    void pagesThatWaitToBeFreedNeverTakeThePoolPastItsLimit() {
        fillAndRelease(jobs::add);

        pool.allocate(2 * PAGE).close();

        assertThat(system.getPeakMemoryAllocation()).isEqualTo(4 * PAGE);
    }

    @Test
    void theCacheGivesWayBeforeTheLimitIsReached() {
        pool.allocate(PAGE).close();

        try (Buffer large = pool.allocate(3 * PAGE)) {
            assertThat(system.getAllocatedMemory()).isEqualTo(large.capacity());
        }
    }

    @Test
    void pagesAreFreedOnTheSpotIfTheExecutorRefuses() {
        fillAndRelease(job -> {
            throw new RejectedExecutionException();
        });

        assertThat(system.getAllocatedMemory()).isEqualTo(PAGE);
    }

    private void fillAndRelease(Executor executor) {
        pool.freePagesOn(executor);
        List<Buffer> all = Stream.generate(() -> pool.allocate(PAGE)).limit(4).toList();
        all.forEach(Buffer::close);
    }
}
