package dev.sluice.formats;

import static dev.sluice.dsl.PlanBuilder.scan;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.connector.Table;
import dev.sluice.formats.internal.storage.MemoryStorage;
import dev.sluice.task.Task;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SilentCsvTest {
    @Test
    void aCancelFreesTheThreadAndTheMemoryThatWaitForTheHost() throws Exception {
        MemoryStorage storage = new MemoryStorage();
        long size = storage.put("a.csv", "a,b\n1,2\n".getBytes(UTF_8)).size();
        Table table = Csv.table(FileSet.of(List.of(new FileSet.Entry("a.csv", size)), storage::read));
        storage.fallSilent();

        ExecutorService blocking = Executors.newSingleThreadExecutor();
        try (Engine engine = Engine.builder().blockingExecutor(blocking).build()) {
            CompletableFuture<?> request;
            try (Task task = engine.newTask(scan(table).build())) {
                task.start(2);
                request = storage.requests.take().answer();
            }
            blocking.submit(() -> {}).get(20, TimeUnit.SECONDS);
            assertThat(request.handle((bytes, failure) -> request.isCancelled()).get(20, TimeUnit.SECONDS))
                    .isTrue();
            assertThat(engine.memory().usedBytes()).isZero();
        } finally {
            blocking.shutdownNow();
        }
    }
}
