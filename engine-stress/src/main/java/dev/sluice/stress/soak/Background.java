package dev.sluice.stress.soak;

import static dev.sluice.dsl.Expressions.count;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * What one trial does on other threads, and the findings that it collects. It counts its actions, so that the trial is
 * audited only when none is left. Thread-safe.
 */
final class Background implements Executor {
    private static final int MAX_DELAY_MICROS = 2_000;

    private final ScheduledExecutorService threads;
    private final Queue<String> findings = new ConcurrentLinkedQueue<>();

    // Guarded by this.
    private int pending;

    Background(ScheduledExecutorService threads) {
        this.threads = threads;
    }

    /** A short wait, more often near none than near the longest. No seed decides it, as none decides the threads' pace. */
    static long delayNanos() {
        return 1_000L * (MAX_DELAY_MICROS >> ThreadLocalRandom.current().nextInt(12));
    }

    @Override
    public void execute(Runnable action) {
        after(0, action);
    }

    void later(Runnable action) {
        after(delayNanos(), action);
    }

    /** A future that completes a little later, on another thread. */
    CompletableFuture<?> delay() {
        CompletableFuture<?> elapsed = new CompletableFuture<>();
        later(() -> elapsed.complete(null));
        return elapsed;
    }

    void report(String finding) {
        findings.add(finding);
    }

    List<String> findings() {
        return List.copyOf(findings);
    }

    synchronized void awaitQuiet() throws InterruptedException {
        while (pending > 0) {
            wait();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action reports its own failure.
    private void after(long nanos, Runnable action) {
        count(1);
        threads.schedule(
                () -> {
                    try {
                        action.run();
                    } catch (RuntimeException | Error e) {
                        report("a background action threw " + Finding.trace(e));
                    } finally {
                        count(-1);
                    }
                },
                nanos,
                TimeUnit.NANOSECONDS);
    }

    private synchronized void count(int change) {
        pending += change;
        if (pending == 0) {
            notifyAll();
        }
    }
}
