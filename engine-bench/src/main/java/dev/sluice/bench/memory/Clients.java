package dev.sluice.bench.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;

/** The threads of a service that each run queries. */
public final class Clients {
    private Clients() {}

    /** Starts them at the same moment, gives each its index, and waits for all. */
    public static void runTogether(int count, IntConsumer client) {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            Phaser start = new Phaser(count);
            List<CompletableFuture<Void>> clients = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                int index = i;
                Runnable body = () -> {
                    start.arriveAndAwaitAdvance();
                    client.accept(index);
                };
                clients.add(CompletableFuture.runAsync(body, threads));
            }
            CompletableFuture.allOf(clients.toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            threads.shutdown();
        }
    }
}
