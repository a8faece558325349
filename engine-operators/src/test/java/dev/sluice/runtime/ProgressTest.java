package dev.sluice.runtime;

import static dev.sluice.dsl.PlanBuilder.exchange;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.runtime.ScriptedTable.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.batch.Batch;
import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.exchange.ExchangeTransport;
import dev.sluice.exchange.PageRequest;
import dev.sluice.exchange.Pages;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.memory.MemoryPool;
import dev.sluice.task.Task;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A serial task learns that a split has ended when it is asked for the row after that split's last. */
class ProgressTest {
    @RegisterExtension
    final SteppedEngine engine = new SteppedEngine();

    private Supplier<OptionalLong> estimate = OptionalLong::empty;

    @Test
    void itFollowsTheListedSplitsAndIsWholeOnlyAtTheEnd() {
        Task task = engine.newTask(scanOf(SplitSource.of(Collections.nCopies(4, rows(1)))));
        assertThat(task.progress()).isEmpty();
        read(task, 1);
        assertThat(task.progress()).isEmpty();
        read(task, 1);
        assertThat(task.progress()).hasValue(0.25);
        read(task, 2);
        assertThat(task.progress()).hasValue(0.75);

        assertThat(task.next()).isNull();
        assertThat(task.progress()).hasValue(1);
    }

    @Test
    void itIsUnknownUntilTheHostHasAddedEverySplit() {
        Task task = engine.newTask(scan(new ScriptedTable(), "orders"));
        task.addSplit("orders", rows(1));
        task.addSplit("orders", rows(1));
        read(task, 2);
        assertThat(task.progress()).isEmpty();

        task.noMoreSplits("orders");

        assertThat(task.progress()).hasValue(0.5);
    }

    @Test
    void itIsUnknownWhileAnyScanIs() {
        PlanBuilder listed = scanOf(SplitSource.of(Collections.nCopies(4, rows(1))));
        Task task = engine.newTask(listed.unionAll(scan(new ScriptedTable(), "late")));
        read(task, 4);

        assertThat(task.progress()).isEmpty();
    }

    @Test
    void anExchangeThatHasEndedLeavesItToTheScans() {
        CompletableFuture<Pages> lastPages = new CompletableFuture<>();
        ExchangeTransport producer = new ExchangeTransport() {
            @Override
            public CompletableFuture<Pages> fetch(PageRequest request, MemoryPool memory) {
                return lastPages;
            }

            @Override
            public void release(String name, int destination) {}
        };
        Task task = engine.newTask(exchange(ScriptedTable.TYPE, "remote").unionAll(stuckHalfWay()));
        task.addSplit("remote", RemoteSplit.of(producer, "p", 0));
        task.noMoreSplits("remote");
        task.start(1);
        engine.runUntilIdle();
        assertThat(task.progress()).isEmpty();

        lastPages.complete(Pages.of(List.of(), 0, true));
        engine.runUntilIdle();

        assertThat(task.progress()).hasValue(0.5);
    }

    @Test
    void theHostsSplitsThatAreNoLongerWantedDoNotCount() {
        Task task = engine.newTask(scan(new ScriptedTable(), "orders").limit(1).unionAll(stuckHalfWay()));
        task.addSplit("orders", ScriptedTable.endless());
        task.addSplit("orders", ScriptedTable.endless());
        task.noMoreSplits("orders");
        task.start(1);
        engine.runUntilIdle();

        assertThat(task.progress()).hasValue(0.5);
    }

    @Test
    void itNeitherFallsWithTheTablesEstimateNorRisesWithACancel() {
        Task task = engine.newTask(scanOf(new SplitSource() {
            @Override
            public CompletableFuture<List<Split>> next() {
                return CompletableFuture.completedFuture(List.of(rows(1)));
            }

            @Override
            public OptionalLong estimatedCount() {
                return estimate.get();
            }
        }));
        read(task, 3);
        assertThat(task.progress()).isEmpty();
        estimate = () -> OptionalLong.of(4);
        assertThat(task.progress()).hasValue(0.5);
        estimate = () -> OptionalLong.of(100);
        assertThat(task.progress()).hasValue(0.5);
        estimate = () -> null;
        assertThat(task.progress()).as("with a broken estimate").hasValue(0.5);
        estimate = () -> {
            throw new NoClassDefFoundError();
        };
        assertThat(task.progress()).as("with an estimate that throws").hasValue(0.5);

        task.cancel();

        assertThat(task.progress()).hasValue(0.5);
    }

    private static void read(Task task, int batches) {
        for (int i = 0; i < batches; i++) {
            try (Batch batch = task.next()) {
                assertThat(batch.rowCount()).isOne();
            }
        }
    }

    private static PlanBuilder stuckHalfWay() {
        return scan(new ScriptedTable(rows(1), ScriptedTable.rowsAfter(new CompletableFuture<>(), 1)));
    }

    private static PlanBuilder scanOf(SplitSource splits) {
        return scan(new ScriptedTable(() -> splits));
    }
}
