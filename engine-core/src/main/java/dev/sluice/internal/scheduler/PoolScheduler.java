package dev.sluice.internal.scheduler;

import dev.sluice.internal.scheduler.Shares.Share;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Runs jobs on a ForkJoinPool that others may share. Thread-safe.
 *
 * <p>Re-submitting to such a pool is not yielding, since a worker drains its own queue before it looks at anyone else's.
 * So jobs wait in the engine's own queues, and the pool sees only <em>pumps</em>, at most one for each of its threads.
 * Whenever a job is queued, a pump is running or queued too. One whose job is suspended does not count.
 */
public final class PoolScheduler implements Scheduler {
    /** A pump must return at times even if nobody waits: it may be running inside another job's {@code join}. */
    private static final int MAX_SLICES_UNCONTENDED = 32;

    /** For how long after a short task's turn more of them are expected. */
    private static final long SHORT_TASKS_ABOUT_NANOS = 4 * Job.SLICE_NANOS;

    /** The time for which jobs have been suspended on this thread. No share pays for it. */
    private static final ThreadLocal<long[]> SUSPENDED_NANOS = ThreadLocal.withInitial(() -> new long[1]);

    private final ForkJoinPool pool;
    private final Shares shares = new Shares();
    private final Share ownShare = shares.create(1);
    private final AtomicInteger pumps = new AtomicInteger();
    private volatile long lastShortTurn = System.nanoTime() - SHORT_TASKS_ABOUT_NANOS;

    public PoolScheduler(ForkJoinPool pool) {
        this.pool = pool;
    }

    /**
     * A scheduler whose jobs together get thread time in proportion to {@code weight} while other shares want it too. It needs
     * no closing: an idle share is not referred to.
     */
    public Scheduler share(int weight) {
        Share share = shares.create(weight);
        return new Scheduler() {
            @Override
            public void submit(Job job) {
                share.add(job);
                startPump();
            }

            @Override
            public void jobWaits() {
                PoolScheduler.this.jobWaits();
            }

            @Override
            public void jobGoesOn() {
                PoolScheduler.this.jobGoesOn();
            }
        };
    }

    /** Queues a job in a share of weight 1. */
    @Override
    public void submit(Job job) {
        ownShare.add(job);
        startPump();
    }

    @Override
    public void jobWaits() {
        SUSPENDED_NANOS.get()[0] -= System.nanoTime();
        uncountPump();
    }

    /** There may now be a pump too many, until the first to end a slice retires. */
    @Override
    public void jobGoesOn() {
        pumps.incrementAndGet();
        SUSPENDED_NANOS.get()[0] += System.nanoTime();
    }

    private void uncountPump() {
        pumps.decrementAndGet();
        // A submitter that saw this pump still counted has started no other.
        if (!shares.isEmpty()) {
            startPump();
        }
    }

    private void startPump() {
        for (int running = pumps.get(); running < pool.getParallelism(); running = pumps.get()) {
            if (pumps.compareAndSet(running, running + 1)) {
                try {
                    pool.execute(new Pump());
                } catch (RuntimeException | Error e) {
                    pumpLost(e);
                }
                return;
            }
        }
    }

    private void pumpLost(Throwable cause) {
        pumps.decrementAndGet();
        for (Share share = shares.next(); share != null; share = shares.next()) {
            Job job = share.poll();
            if (job != null) {
                job.reject(cause);
            }
        }
    }

    private void poolShutDown() {
        pumpLost(new RejectedExecutionException("the pool was shut down"));
    }

    /**
     * When long tasks fill every core, the host's thread that starts or awaits a short query waits for the system to preempt
     * one of ours, which takes several times as long as that query.
     */
    @SuppressWarnings("ThreadPriorityCheck") // Only latency depends on it.
    private void giveWayBefore(Job job, long now) {
        long taskNanos = job.taskNanos();
        if (ReadyQueues.isShort(taskNanos)) {
            lastShortTurn = now;
        } else if (ReadyQueues.isLong(taskNanos) && now - lastShortTurn < SHORT_TASKS_ABOUT_NANOS) {
            Thread.yield();
        }
    }

    /** Runs jobs for one slice; returns false if they ran out first. */
    private boolean runJobs() {
        long start = System.nanoTime();
        long clock = start;
        long[] suspendedNanos = SUSPENDED_NANOS.get();
        for (Share share = shares.next(); share != null; share = shares.next()) {
            Job job = share.poll();
            if (job == null) {
                continue;
            }
            giveWayBefore(job, clock);
            long suspendedBefore = suspendedNanos[0];
            boolean readyAgain = job.runSlice();
            long now = System.nanoTime();
            share.ran(job, now - clock - (suspendedNanos[0] - suspendedBefore), readyAgain);
            clock = now;
            if (readyAgain || now - start >= Job.SLICE_NANOS) {
                return true;
            }
        }
        return false;
    }

    @SuppressWarnings("serial")
    private final class Pump extends RecursiveAction {
        private final AtomicBoolean claimed = new AtomicBoolean();

        @Override
        protected void compute() {
            try {
                if (claimed.compareAndSet(false, true)) {
                    pump();
                }
            } catch (RuntimeException | Error e) {
                // Most likely the heap is full. A pump that died still counted would leave the queues stranded.
                pumpLost(e);
            }
        }

        /** How {@code shutdownNow} tells a pump that it will never run. */
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            if (claimed.compareAndSet(false, true)) {
                poolShutDown();
            }
            return super.cancel(mayInterruptIfRunning);
        }

        private void pump() {
            // While the pool has nothing else to do, staying keeps a driver on the core whose cache it has warmed.
            int slices = 0;
            do {
                if (pool.isShutdown()) {
                    poolShutDown();
                    return;
                }
                if (!runJobs() || pumps.get() > pool.getParallelism()) {
                    uncountPump();
                    return;
                }
            } while (++slices < MAX_SLICES_UNCONTENDED && !othersWait());
            requeueBehindOthers();
        }

        private boolean othersWait() {
            return pool.hasQueuedSubmissions() || pool.getQueuedTaskCount() > 0;
        }

        /**
         * Queues the next pump behind this worker's other jobs and one from outside. That one is moved to the worker's queue
         * and not run here, so pumps never nest, and a job that waits for a query holds no pump beneath it.
         */
        @SuppressWarnings("FutureReturnValueIgnored") // Each job's own submitter holds it.
        private void requeueBehindOthers() {
            if (getPool() != pool) {
                pool.execute(new Pump());
                return;
            }
            Deque<ForkJoinTask<?>> runOrder = new ArrayDeque<>();
            for (ForkJoinTask<?> local = pollNextLocalTask(); local != null; local = pollNextLocalTask()) {
                runOrder.add(local);
            }
            ForkJoinTask<?> outside = pollSubmission();
            if (outside != null) {
                runOrder.add(outside);
            }
            runOrder.add(new Pump());
            while (!runOrder.isEmpty()) {
                (pool.getAsyncMode() ? runOrder.removeFirst() : runOrder.removeLast()).fork();
            }
        }
    }
}
