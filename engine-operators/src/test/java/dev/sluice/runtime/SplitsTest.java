package dev.sluice.runtime;

import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static dev.sluice.runtime.ScriptedTable.rows;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.connector.Split;
import dev.sluice.connector.SplitSource;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SplitsTest {
    @RegisterExtension
    final SteppedEngine engine = new SteppedEngine();

    private final PlanBuilder fed = scan(new ScriptedTable(), "orders");

    @Test
    void splitsMayArriveBeforeAndAfterTheStart() {
        Task task = engine.newTask(fed);
        task.addSplit("orders", rows(2));
        Results results = task.start(2);
        engine.runUntilIdle();
        assertThat(task.stats().blockedDrivers()).isEqualTo(2);

        task.addSplit("orders", rows(3));
        engine.runUntilIdle();
        task.noMoreSplits("orders");

        assertThat(results.toRows()).hasSize(5);
    }

    @Test
    void aSplitForAnUnknownInputIsRefusedByName() {
        Task task = engine.newTask(fed);

        assertThatThrownBy(() -> task.addSplit("ordres", rows(1)))
                .hasMessageContainingAll("INVALID_ARGUMENT", "\"ordres\"", "Did you mean \"orders\"?");
    }

    @Test
    void aSplitAfterTheLastIsRefusedByNameAndHarmsNothing() {
        Task task = engine.newTask(fed);
        task.addSplit("orders", rows(1));
        task.noMoreSplits("orders");

        assertThatThrownBy(() -> task.addSplit("orders", rows(1)))
                .hasMessageContainingAll("INVALID_STATE", "\"orders\"");
        assertThat(task.toRows()).hasSize(1);
    }

    @Test
    void twoScansCannotShareOneInput() {
        assertThatThrownBy(engine.newTask(fed.join(fed, "n", "n"))::next)
                .hasMessageContainingAll("INVALID_PLAN", "\"orders\"");
    }

    @Test
    void aTableIsAskedForSplitsOnceAtATimeAndItsListIsClosedOnCancel() {
        List<CompletableFuture<List<Split>>> requests = new ArrayList<>();
        AtomicInteger closes = new AtomicInteger();
        Task task = engine.newTask(scan(new ScriptedTable(() -> new SplitSource() {
            @Override
            public CompletableFuture<List<Split>> next() {
                requests.add(new CompletableFuture<>());
                return requests.get(requests.size() - 1);
            }

            @Override
            public void close() {
                closes.incrementAndGet();
            }
        })));
        task.start(3);
        engine.runUntilIdle();
        assertThat(requests).hasSize(1);

        requests.get(0).complete(List.of(rows(1), rows(1)));
        engine.runUntilIdle();
        task.cancel();

        assertThat(task.stats().nodes().get(1).outputRows()).isEqualTo(2);
        assertThat(requests).hasSize(2);
        assertThat(requests.get(1).getNumberOfDependents()).isZero();
        assertThat(closes).hasValue(1);
    }

    @Test
    void aListingThatFailsFailsTheTask() {
        SplitSource broken = () -> CompletableFuture.failedFuture(new IOException("no such bucket"));

        assertPlan(scan(new ScriptedTable(() -> broken))).fails(SOURCE_FAILED, "no such bucket");
    }
}
