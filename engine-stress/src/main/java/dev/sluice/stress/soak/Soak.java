package dev.sluice.stress.soak;

import dev.sluice.Engine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/**
 * Runs trials on one engine from many client threads, watches for those that stop moving, and checks at the end that
 * nothing is left. It stops at the first finding. Used once, by the thread that watches.
 */
final class Soak {
    private static final int BACKGROUND_THREADS = 3;
    private static final long WATCH_MILLIS = 200;
    private static final Duration MEMORY_PATIENCE = Duration.ofMillis(500);

    private record Running(Trial trial, long startNanos) {}

    private final int threads;
    private final int clients;
    private final Duration patience;
    private final long memoryLimit;
    private final Map<Thread, Running> running = new ConcurrentHashMap<>();
    private final Map<String, Long> outcomes = new ConcurrentSkipListMap<>();
    private final Queue<String> findings = new ConcurrentLinkedQueue<>();

    /** A trial that takes longer than {@code patience} counts as stuck. */
    Soak(int threads, int clients, long memoryLimit, Duration patience) {
        this.memoryLimit = memoryLimit;
        this.threads = threads;
        this.clients = clients;
        this.patience = patience;
    }

    /** Each client runs at least one trial, and starts no more once {@code length} has passed. */
    void run(LongSupplier seeds, Duration length) throws InterruptedException {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        long end = System.nanoTime() + length.toNanos();
        ScheduledExecutorService background = Executors.newScheduledThreadPool(BACKGROUND_THREADS);
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);
        timer.setRemoveOnCancelPolicy(true);
        Engine engine = Engine.builder()
                .threads(threads)
                .timer(timer)
                .memoryLimit(memoryLimit)
                .memoryPatience(MEMORY_PATIENCE)
                .build();
        BufferAllocator allocator = new RootAllocator();
        ExecutorService pool = Executors.newFixedThreadPool(clients);
        for (int client = 0; client < clients; client++) {
            pool.execute(() -> {
                do {
                    run(new Trial(seeds.getAsLong(), memoryLimit, background), engine, allocator);
                } while (findings.isEmpty() && System.nanoTime() - end < 0);
            });
        }
        pool.shutdown();
        // Closing an engine waits for its tasks, so one with a stuck task is left as it is.
        if (watch(pool)) {
            expectNone(engine.memory().usedBytes(), "bytes are held");
            expectNone(engine.gauges().spillFileBytes(), "bytes of spill files are left");
            expectNone(Math.max(0, engine.memory().peakBytes() - memoryLimit), "bytes were held past the limit");
            // The arbitrator's last tick may still be due; it leaves no other.
            Thread.sleep(WATCH_MILLIS);
            expectNone(timer.getQueue().size(), "timer entries are waiting");
            close(engine);
            close(allocator);
            background.shutdown();
            timer.shutdownNow();
            expectNoThreadsBut(before);
        }
    }

    /** How many tasks ended in each way. */
    Map<String, Long> outcomes() {
        return outcomes;
    }

    List<String> findings() {
        return List.copyOf(findings);
    }

    private void run(Trial trial, Engine engine, BufferAllocator allocator) {
        running.put(Thread.currentThread(), new Running(trial, System.nanoTime()));
        try {
            trial.run(engine, allocator, outcome -> outcomes.merge(outcome, 1L, Long::sum))
                    .ifPresent(finding -> findings.add(finding.toString()));
        } catch (InterruptedException | Error e) {
            findings.add(
                    trial.stuck("its client ended with " + Finding.trace(e)).toString());
        } finally {
            running.remove(Thread.currentThread());
        }
    }

    /** Returns whether every client ended. */
    private boolean watch(ExecutorService pool) throws InterruptedException {
        while (!pool.awaitTermination(WATCH_MILLIS, TimeUnit.MILLISECONDS)) {
            for (Running client : running.values()) {
                if (System.nanoTime() - client.startNanos > patience.toNanos()) {
                    String fact = "no end after " + patience.toSeconds() + " s";
                    findings.add(client.trial.stuck(fact) + "\n" + threadDump());
                    return false;
                }
            }
        }
        return true;
    }

    private void close(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            findings.add("FINDING at the end: " + e);
        }
    }

    private void expectNone(long count, String what) {
        if (count != 0) {
            findings.add("FINDING at the end: " + count + " " + what);
        }
    }

    private void expectNoThreadsBut(Set<Thread> before) throws InterruptedException {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (!before.contains(thread)) {
                thread.join(patience.toMillis());
                if (thread.isAlive()) {
                    findings.add("FINDING at the end: the thread " + thread.getName() + " is alive");
                }
            }
        }
    }

    private static String threadDump() {
        StringBuilder dump = new StringBuilder();
        Thread.getAllStackTraces().forEach((thread, frames) -> {
            if (Stream.of(frames).anyMatch(frame -> frame.getClassName().startsWith("dev.sluice"))) {
                dump.append(thread.getName()).append('\n');
                Stream.of(frames).forEach(frame -> dump.append("    at " + frame + "\n"));
            }
        });
        return dump.toString();
    }
}
