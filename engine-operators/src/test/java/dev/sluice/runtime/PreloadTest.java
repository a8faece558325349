package dev.sluice.runtime;

import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.runtime.ScriptedTable.rows;
import static dev.sluice.runtime.ScriptedTable.rowsAfter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.connector.SplitSource;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import java.io.IOException;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PreloadTest {
    private static final int SNAPSHOT = 1;

    @RegisterExtension
    final SteppedEngine engine = new SteppedEngine();

    private final CompletableFuture<Void> gate = new CompletableFuture<>();

    @Test
    void aScanThatWaitsOpensOneSplitAheadAndKeepsTheirOrder() {
        ScriptedTable table = new ScriptedTable(rowsAfter(gate, 1), rows(2), rows(3), rows(1));
        Task task = engine.newTask(scan(table));
        Results results = task.start(1);
        engine.runUntilIdle();
        assertThat(table.openResources()).isEqualTo(SNAPSHOT + 2);

        gate.complete(null);

        assertThat(results.toRows()).extracting(row -> row.get(0)).containsExactly(0L, 0L, 1L, 0L, 1L, 2L, 0L);
        assertThat(task.stats().nodes().get(1).counters())
                .containsEntry("splits", 4L)
                .containsEntry("preloadedSplits", 3L);
    }

    @Test
    void aTableThatNeverWaitsIsNotPreloaded() {
        Task task = engine.newTask(scan(new ScriptedTable(rows(1), rows(1), rows(1))));

        assertThat(task.toRows()).hasSize(3);
        assertThat(task.stats().nodes().get(1).counters()).doesNotContainKey("preloadedSplits");
    }

    @Test
    void aFreeDriverReadsTheSplitThatAStuckPeerPreloaded() {
        Task task = engine.newTask(scan(new ScriptedTable(rowsAfter(gate, 1), rows(5))));
        task.start(2);
        engine.runUntilIdle();

        assertThat(task.stats().nodes().get(1).counters()).containsEntry("preloadedSplits", 1L);
        assertThat(task.stats().nodes().get(1).outputRows()).isEqualTo(5);
    }

    @Test
    void cancelClosesPreloadedSources() {
        ScriptedTable table = new ScriptedTable(() -> SplitSource.of(Collections.nCopies(9, rowsAfter(gate, 1))));
        Task task = engine.newTask(scan(table));
        task.start(3);
        engine.runUntilIdle();
        assertThat(table.openResources()).isBetween(SNAPSHOT + 4, SNAPSHOT + 6);

        task.cancel();

        assertThat(table.openResources()).isZero();
    }

    @Test
    void aPreloadThatFailsFailsTheTaskWhenItsTurnComes() {
        ScriptedTable table = new ScriptedTable(
                rowsAfter(gate, 1), rowsAfter(CompletableFuture.failedFuture(new IOException("gone")), 1));
        Results results = engine.newTask(scan(table)).start(1);
        engine.runUntilIdle();
        gate.complete(null);

        assertThatThrownBy(results::toRows)
                .hasMessageContaining("SOURCE_FAILED")
                .hasRootCauseMessage("gone");
        assertThat(table.openResources()).isZero();
    }
}
