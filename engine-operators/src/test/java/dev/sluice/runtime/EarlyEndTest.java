package dev.sluice.runtime;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;
import static dev.sluice.runtime.ScriptedTable.endless;
import static dev.sluice.runtime.ScriptedTable.rows;
import static dev.sluice.runtime.ScriptedTable.rowsAfter;
import static dev.sluice.runtime.ScriptedTable.rowsThen;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Poll;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EarlyEndTest {
    @RegisterExtension
    final SteppedEngine engine = new SteppedEngine();

    private final ScriptedTable endless = new ScriptedTable(endless(), endless(), endless());

    @Test
    void aLimitEndsAnEndlessSourceBehindExchanges() {
        assertPlan(scan(endless).repartition("n").gather().limit(1))
                .withOptions(options -> options.attribute(ExchangeBudget.class, new ExchangeBudget(1)))
                .satisfies(rows -> assertThat(rows).hasSize(1));
        assertThat(endless.openResources()).isZero();
    }

    @Test
    void aLimitOfNoneEndsAnEndlessSource() {
        assertPlan(scan(endless).repartition().limit(0)).returns();
    }

    @Test
    void anEmptyBuildSideEndsAnEndlessProbeSide() {
        assertPlan(scan(endless).repartition().join(values(ScriptedTable.TYPE, List.of()), "n", "n"))
                .returns();
        assertThat(endless.openResources()).isZero();
    }

    @Test
    void aLimitIsMetByASourceThatThenBlocksForEver() {
        CompletableFuture<Void> never = new CompletableFuture<>();
        ScriptedTable table = new ScriptedTable(rowsThen(3, never));

        assertPlan(scan(table).limit(3)).returns(row(0), row(1), row(2));
        assertPlan(scan(table).repartition().limit(3)).returns(row(0), row(1), row(2));

        assertThat(table.openResources()).isZero();
    }

    @Test
    void aLimitIsMetWithoutNoMoreSplits() {
        Task task = engine.newTask(scan(new ScriptedTable(), "input").limit(3));
        task.addSplit("input", rows(3));

        assertThat(task.start(2).toRows()).hasSize(3);
    }

    @Test
    void abortFreesJoinBuildersThatWaitForASlowPeer() {
        ScriptedTable build = new ScriptedTable(rows(5), rowsAfter(new CompletableFuture<>(), 5), rows(5));
        Task task = engine.newTask(scan(endless).join(scan(build), "n", "n"));
        Results results = task.start(3);
        engine.runUntilIdle();
        assertThat(task.stats().blockedDrivers()).isGreaterThan(3);
        IOException cause = new IOException("the client left");

        task.abort(cause);

        assertThat(task.completion()).isCompletedWithValue(TaskState.ABORTED);
        assertThatThrownBy(results::next).hasMessageStartingWith("ABORTED").hasCause(cause);
        assertThat(build.openResources()).isZero();
        assertThat(engine.usedBytes()).isZero();
    }

    @Test
    void aProducerThatFailsBehindAnExchangeIsNeverACleanEnd() {
        ScriptedTable table = new ScriptedTable(
                rows(4), rowsThen(4, CompletableFuture.failedFuture(new IOException("the disk is gone"))));

        assertPlan(scan(table).repartition("n").gather()).fails(SOURCE_FAILED, "the disk is gone");
    }

    @Test
    void aReadThatEndsAfterItsTaskCanStillAllocateAndRelease() {
        CompletableFuture<Void> read = new CompletableFuture<>();
        ScriptedTable table = new ScriptedTable(rowsAfter(read, 1));
        Task task = engine.newTask(scan(table));
        assertThat(task.poll()).isInstanceOf(Poll.Blocked.class);
        task.close();

        try (Batch late = table.allocate(7)) {
            read.complete(null);
            assertThat(late.toRows()).containsExactly(row(7L));
            assertThat(engine.usedBytes()).isPositive();
        }

        assertThat(engine.usedBytes()).isZero();
        assertThat(table.openResources()).isZero();
    }

    @Test
    void aTableThatIsClosedUnderARunningQueryStillGivesItsRows() {
        List<List<Long>> rows = LongStream.range(0, 20_000).mapToObj(List::of).toList();
        MemoryTable table = MemoryTable.ofRows(ScriptedTable.TYPE, rows);
        Task task = engine.newTask(scan(table));
        List<List<Object>> read = new ArrayList<>();

        task.forEach(batch -> {
            table.close();
            read.addAll(batch.toRows());
        });

        assertThat(read).isEqualTo(rows);
    }

    @Test
    void theDeepestPlanThatCanBeBuiltRuns() {
        PlanBuilder plan = scan(new ScriptedTable(rows(3)));
        for (int step = 0; step < 500; step++) {
            plan = plan.repartition().filter(col("n").gt(0));
        }

        assertThat(engine.newTask(plan).start(2).toRows()).containsExactlyInAnyOrder(row(1L), row(2L));
    }
}
