package dev.sluice.runtime;

import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.runtime.ScriptedTable.rows;
import static dev.sluice.runtime.ScriptedTable.rowsAfter;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.task.Poll;
import dev.sluice.task.Task;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SerialModeTest {
    @RegisterExtension
    final SteppedEngine engine = new SteppedEngine();

    private static CompletableFuture<?> pendingWait(Task task) {
        CompletableFuture<?> wait = ((Poll.Blocked) task.poll()).future();
        assertThat(wait).isNotDone();
        return wait;
    }

    @Test
    void aJoinWaitsForAnAsynchronousBuildSide() {
        CompletableFuture<Void> read = new CompletableFuture<>();
        Task task = engine.newTask(
                scan(new ScriptedTable(rows(5))).join(scan(new ScriptedTable(rowsAfter(read, 2))), "n", "n"));
        CompletableFuture<?> wait = pendingWait(task);

        read.complete(null);

        assertThat(wait).isDone();
        assertThat(task.toRows()).containsExactlyInAnyOrder(row(0L), row(1L));
    }

    @Test
    void aProducerParkedOnAFullExchangeGoesOnWhenItsConsumerDoes() {
        CompletableFuture<Void> read = new CompletableFuture<>();
        PlanBuilder build = scan(new ScriptedTable(rowsAfter(read, 1)));
        Task task = engine.newTask(
                scan(new ScriptedTable(ScriptedTable.endless()))
                        .limit(50_000)
                        .repartition()
                        .join(build, "n", "n"),
                2);
        assertThat(pendingWait(task)).isNotDone();
        assertThat(task.stats().nodes()).allMatch(node -> node.outputRows() < 50_000);

        read.complete(null);

        assertThat(task.toRows()).containsExactly(row(0L));
        assertThat(task.stats().nodes()).anyMatch(node -> node.outputRows() == 50_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void eitherOfTwoBlockedBranchesWakesTheReader(int released) {
        List<CompletableFuture<Void>> reads = List.of(new CompletableFuture<>(), new CompletableFuture<>());
        ScriptedTable table = new ScriptedTable(rowsAfter(reads.get(0), 1), rowsAfter(reads.get(1), 1));
        Task task = engine.newTask(scan(table).gather(), 2);
        CompletableFuture<?> wait = pendingWait(task);

        reads.get(released).complete(null);

        assertThat(wait).isDone();
        try (Batch batch = ((Poll.Ready) task.poll()).batch()) {
            assertThat(batch.toRows()).containsExactly(row(0L));
        }
        assertThat(pendingWait(task)).isNotSameAs(wait);
    }
}
