package dev.sluice.sql.internal.shell;

import dev.sluice.sql.Sql;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Loads Calcite, which takes seconds, on a thread of its own while tables are opened and the first query is typed. It does
 * so once in a JVM. Thread-safe.
 */
final class WarmUp {
    private static @Nullable CompletableFuture<?> loading;

    private WarmUp() {}

    static synchronized CompletableFuture<?> start() {
        if (loading == null) {
            loading = CompletableFuture.supplyAsync(() -> Sql.builder().build().plan("SELECT 1"), job -> {
                Thread thread = new Thread(job, "sluice-warm-up");
                thread.setDaemon(true);
                thread.start();
            });
        }
        return loading;
    }
}
