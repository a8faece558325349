package dev.sluice.runtime;

import static dev.sluice.dsl.PlanBuilder.scan;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.connector.BatchSource;
import dev.sluice.connector.ScanContext;
import dev.sluice.connector.Split;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.operator.TaskContext;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import dev.sluice.type.RowType;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A scan that is no longer wanted, while its task goes on. */
class HungReadTest {
    private static final Split HANGS = new Split() {};
    private static final Split GIVES_ROWS = new Split() {};

    private final Engine engine = Engine.builder().threads(2).build();
    private final CompletableFuture<TaskContext> hanging = new CompletableFuture<>();

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @Test
    void aMetLimitTellsTheReadAndIgnoresItsFailure() {
        Task task = engine.newTask(scan(new Sockets(), "in").limit(1).build());
        task.addSplit("in", HANGS);
        Results results = task.start(2);
        assertThat(hanging.join().isCancelled()).isFalse();

        task.addSplit("in", GIVES_ROWS);

        assertThat(results.toRows()).hasSize(1);
        assertThat(task.state()).isEqualTo(TaskState.FINISHED);
    }

    @Test
    void theOtherScansOfItsTaskGoOn() {
        Table table = new Sockets();
        Task task = engine.newTask(scan(table, "first")
                .limit(1)
                .unionAll(scan(table, "second").limit(2))
                .build());
        task.addSplit("first", HANGS);
        Results results = task.start(2);
        TaskContext first = hanging.join();

        task.addSplit("first", GIVES_ROWS);
        first.whenCancelled().join();
        assertThat(first.isCancelled()).isTrue();
        task.addSplit("second", GIVES_ROWS);

        assertThat(results.toRows()).hasSize(3);
    }

    /** Its reads block, and one that is cancelled throws, as a socket does when it is closed. */
    private final class Sockets implements Table, TableSnapshot {
        @Override
        public RowType rowType() {
            return ScriptedTable.TYPE;
        }

        @Override
        public TableSnapshot snapshot() {
            return this;
        }

        @Override
        public BatchSource open(Split split, ScanContext scan) {
            TaskContext task = scan.task();
            return () -> task.suspend(() -> {
                if (split.equals(HANGS)) {
                    hanging.complete(task);
                    task.whenCancelled().get();
                }
                if (task.isCancelled()) {
                    throw new IOException("the socket is closed");
                }
                return Batch.ofRows(scan.memory(), rowType(), List.of(List.of(7L)));
            });
        }
    }
}
