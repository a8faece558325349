package dev.sluice.internal.task;

import dev.sluice.internal.text.Sizes;
import java.lang.management.ManagementFactory;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an engine makes for itself when the host gives it nothing. Threads are daemons, and start on demand. */
public final class Defaults {
    private static final Logger LOG = LoggerFactory.getLogger(Defaults.class);
    private static final long MIN_MEMORY_LIMIT = 64 << 20;
    private static final int BLOCKING_THREADS = 32;
    private static final int IDLE_SECONDS = 30;

    private Defaults() {}

    /** Three quarters of what the heap leaves of the container or machine; the rest is for the JVM and the system. */
    public static long memoryLimit() {
        long heap = Runtime.getRuntime().maxMemory();
        long total = totalMemory(heap);
        long limit = Math.max(MIN_MEMORY_LIMIT, (total - heap) / 4 * 3);
        LOG.info(
                "Memory limit: {}, from {} of memory and a heap of {}",
                Sizes.format(limit),
                Sizes.format(total),
                Sizes.format(heap));
        return limit;
    }

    public static ForkJoinPool driverPool(int threads) {
        AtomicInteger count = new AtomicInteger();
        return new ForkJoinPool(
                threads,
                pool -> named(new ForkJoinWorkerThread(pool) {}, "sluice-driver-" + count.incrementAndGet()),
                null,
                true,
                threads,
                Integer.MAX_VALUE,
                // Each suspended driver gets a spare thread. By default none is started while one other still runs.
                threads,
                null,
                IDLE_SECONDS,
                TimeUnit.SECONDS);
    }

    public static ExecutorService blockingExecutor() {
        AtomicInteger count = new AtomicInteger();
        ThreadPoolExecutor executor = new ThreadPoolExecutor(
                BLOCKING_THREADS,
                BLOCKING_THREADS,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                job -> named(new Thread(job), "sluice-blocking-" + count.incrementAndGet()));
        executor.allowCoreThreadTimeOut(true);
        return executor;
    }

    public static ExecutorService pageFreer() {
        return new ThreadPoolExecutor(
                0,
                1,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                job -> named(new Thread(job), "sluice-pages"));
    }

    public static ScheduledExecutorService timer() {
        ScheduledThreadPoolExecutor timer =
                new ScheduledThreadPoolExecutor(1, job -> named(new Thread(job), "sluice-timer"));
        timer.setRemoveOnCancelPolicy(true);
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        return timer;
    }

    private static <T extends Thread> T named(T thread, String name) {
        thread.setName(name);
        thread.setDaemon(true);
        return thread;
    }

    private static long totalMemory(long heap) {
        try {
            if (ManagementFactory.getOperatingSystemMXBean()
                    instanceof com.sun.management.OperatingSystemMXBean system) {
                return system.getTotalMemorySize();
            }
        } catch (LinkageError | RuntimeException e) {
            LOG.debug("This runtime does not tell the size of memory", e);
        }
        // By default the JVM takes a quarter of memory for its heap.
        return 4 * heap;
    }
}
