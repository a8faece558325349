package dev.sluice.runtime;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.operator.BlockingReason.JOIN_BUILD;
import static dev.sluice.operator.BlockingReason.PEERS;
import static dev.sluice.operator.BlockingReason.PRODUCER;
import static dev.sluice.operator.BlockingReason.SPLIT;
import static dev.sluice.runtime.ScriptedTable.rows;
import static dev.sluice.runtime.ScriptedTable.rowsAfter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.connector.Split;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.operator.BlockingReason;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A producer gives up without an answer, while other drivers wait for what it owes them. */
class BrokenPromiseTest {
    @RegisterExtension
    final SteppedEngine engine = new SteppedEngine();

    private final CompletableFuture<List<Split>> promise = new CompletableFuture<>();
    private final PlanBuilder silent = scan(new ScriptedTable(rowsAfter(promise, 1)));
    private final PlanBuilder join =
            scan(new ScriptedTable(rows(3))).join(silent.project(col("n").as("key")), "n", "key");

    @Test
    void failsTheConsumersOfALocalExchange() {
        assertWaitersFail(silent.repartition("n"), PRODUCER);
    }

    @Test
    void failsTheProbesAtAJoinBridge() {
        assertWaitersFail(join, JOIN_BUILD);
    }

    @Test
    void failsThePeersAtABarrier() {
        assertWaitersFail(join, PEERS);
    }

    @Test
    void failsTheScansThatWaitForASplitSource() {
        assertWaitersFail(scan(new ScriptedTable(() -> () -> promise)), SPLIT);
    }

    private void assertWaitersFail(PlanBuilder plan, BlockingReason reason) {
        Task task = engine.newTask(plan);
        Results results = task.start(3);
        engine.runUntilIdle();
        assertThat(task.stats().drivers()).anyMatch(driver -> driver.blockedOn().equals(Optional.of(reason)));

        promise.cancel(false);
        engine.runUntilIdle();

        assertThat(task.completion()).isCompletedWithValue(TaskState.FAILED);
        assertThat(task.stats().blockedDrivers()).isZero();
        assertThatThrownBy(results::next).hasMessageContainingAll("SOURCE_FAILED", "TableScan.isBlocked", "Scan[");
        assertThat(engine.usedBytes()).isZero();
    }
}
