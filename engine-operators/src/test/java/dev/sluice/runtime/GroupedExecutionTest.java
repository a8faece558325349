package dev.sluice.runtime;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.runtime.ScriptedTable.endless;
import static dev.sluice.runtime.ScriptedTable.rows;
import static dev.sluice.runtime.ScriptedTable.rowsThen;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.exchange.OutputBuffers;
import dev.sluice.exchange.RemoteSplit;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.OperatorFactory;
import dev.sluice.plan.PlanFragment;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.DriverState;
import dev.sluice.task.NodeStats;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupedExecutionTest {
    @RegisterExtension
    final SteppedEngine engine = new SteppedEngine();

    private final ScriptedTable table = new ScriptedTable();
    private final PlanBuilder facts = scan(table, "facts");
    private final PlanBuilder counted = facts.aggregate(List.of(), count().as("rows"));
    private final PlanBuilder keys = scan(table, "keys").project(col("n").as("key"));

    @Test
    void threeOfTenGroupsGetSplitsAndTwoRunAtATime() {
        Task task = grouped(counted, 10, 2, "facts");
        task.addSplit("facts", 8, rows(3));
        Results results = task.start(2);
        task.addSplit("facts", 1, rows(4));
        task.addSplit("facts", 5, rows(5));
        task.addSplit("facts", 8, rows(7));
        engine.runUntilIdle();
        assertThat(scanStats(task).outputRows()).isEqualTo(14);
        assertThat(task.completedGroups().isEmpty()).isTrue();

        task.noMoreSplits("facts", 8);
        engine.runUntilIdle();
        assertThat(scanStats(task).outputRows()).isEqualTo(19);
        assertThat(task.completedGroups().stream()).containsExactly(8);

        task.noMoreSplits("facts");
        assertThat(task.completedGroups().stream()).containsExactly(0, 2, 3, 4, 6, 7, 8, 9);
        assertThat(firstColumn(results)).containsExactlyInAnyOrder(10L, 4L, 5L);
        assertThat(task.completedGroups().cardinality()).isEqualTo(10);
        assertThat(scanStats(task).driverCount()).isEqualTo(6);
        assertThat(scanStats(task).counters()).containsEntry("splits", 4L);
        assertThat(table.openResources()).isZero();
    }

    @Test
    void aTaskWhoseGroupsAreAllEmptyFinishesWithoutWaitingForItsBuildSide() {
        Task task = grouped(facts.join(keys, "n", "key"), 3, 1, "facts");
        task.noMoreSplits("facts");

        assertThat(task.toRows()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aGroupThatStartsDuringAPauseWaitsForTheResumeOrTheEnd(boolean cancel) {
        Task task = grouped(counted, 2, 2, "facts");
        Results results = task.start(2);
        assertThat(task.pause()).isCompletedWithValue(true);

        task.addSplit("facts", 1, rows(3));
        task.noMoreSplits("facts");
        engine.runUntilIdle();
        assertThat(task.stats().drivers()).isNotEmpty().allMatch(driver -> driver.state() == DriverState.PAUSED);
        assertThat(scanStats(task).outputRows()).isZero();

        if (cancel) {
            task.cancel();
            assertThat(task.completion()).isCompletedWithValue(TaskState.CANCELED);
        } else {
            task.resume();
            assertThat(firstColumn(results)).containsExactly(3L);
        }
        assertThat(table.openResources()).isZero();
    }

    @Test
    void orderAndLimitHoldWithinEachGroup() {
        Task task = grouped(facts.orderBy(desc("n")).gather().limit(2), 2, 1, "facts");
        task.addSplit("facts", 0, rows(3));
        task.addSplit("facts", 1, rows(6));
        task.noMoreSplits("facts");

        assertThat(firstColumn(task.start(3))).containsExactly(2L, 1L, 5L, 4L);
    }

    @Test
    void aGroupThatReachedItsLimitDiscardsLaterSplits() {
        UnreadSplit late = new UnreadSplit();
        Task task = grouped(facts.limit(1), 2, 1, "facts");
        task.addSplit("facts", 0, endless());
        Results results = task.start(1);
        engine.runUntilIdle();
        task.addSplit("facts", 0, late);
        task.noMoreSplits("facts", 1);

        assertThat(late.discards()).isOne();
        assertThat(results.toRows()).hasSize(1);
    }

    @Test
    void anUngroupedBuildSideServesGroupsThatRunOneAfterAnother() {
        Task task = grouped(facts.join(keys, "n", "key").aggregate(List.of(), count().as("rows")), 3, 1, "facts");
        task.addSplit("keys", rows(4));
        task.noMoreSplits("keys");
        Results results = task.start(2);
        for (int group = 0; group < 3; group++) {
            task.addSplit("facts", group, rows(2 * group + 1));
            task.noMoreSplits("facts", group);
            engine.runUntilIdle();
        }

        assertThat(firstColumn(results)).containsExactly(1L, 3L, 4L);
        assertThat(engine.usedBytes()).isZero();
    }

    @Test
    void aJoinOfTwoGroupedInputsMatchesRowsWithinAGroup() {
        Task task = grouped(facts.join(keys, "n", "key"), 3, 2, "facts", "keys");
        task.addSplit("facts", 0, rows(5));
        task.addSplit("keys", 0, rows(1));
        task.addSplit("facts", 1, rows(2));
        task.addSplit("keys", 1, rows(5));
        task.addSplit("facts", 2, rows(5));
        task.noMoreSplits("facts");
        task.noMoreSplits("keys");

        assertThat(firstColumn(task.start(2))).containsExactlyInAnyOrder(0L, 0L, 1L);
    }

    @Test
    void theKeysOfOneGroupDoNotFilterABuildSideThatAllShare() {
        PlanBuilder shared = scan(new ScriptedTable(rows(9))).project(col("n").as("shared"));
        Task task = grouped(facts.join(shared, "n", "shared").join(keys, "shared", "key"), 2, 1, "facts", "keys");
        for (int group = 0; group < 2; group++) {
            task.addSplit("facts", group, rows(9));
            task.addSplit("keys", group, rows(1 + 2 * group));
        }
        task.noMoreSplits("facts");
        task.noMoreSplits("keys");

        assertThat(firstColumn(task.start(1))).containsExactly(0L, 0L, 1L, 2L);
    }

    @Test
    void anOutputToAnotherTaskCarriesEveryGroupAndEndsAfterTheLast() {
        try (Engine threads = Engine.create();
                OutputBuffers outputs = OutputBuffers.create();
                Task producer = groupedProducer(threads, outputs);
                Task consumer = consumer(threads, outputs)) {
            Results sent = producer.start(2);
            for (int group = 0; group < 3; group++) {
                producer.addSplit("facts", group, rows(group + 1));
                producer.noMoreSplits("facts", group);
                try (Batch batch = consumer.next()) {
                    assertThat(batch.toRows()).containsExactly(List.of(group + 1L));
                }
            }
            producer.noMoreSplits("facts");

            assertThat(consumer.next()).isNull();
            assertThat(sent.next()).isNull();
        }
    }

    @Test
    void aGroupedProducerThatIsCancelledFailsItsReader() {
        try (Engine threads = Engine.create();
                OutputBuffers outputs = OutputBuffers.create();
                Task producer = groupedProducer(threads, outputs);
                Task consumer = consumer(threads, outputs)) {
            producer.start(2);
            producer.addSplit("facts", 0, rows(1));
            producer.cancel();

            assertThatThrownBy(consumer::next).hasMessageContaining("EXCHANGE_FAILED");
        }
    }

    @Test
    void aGroupedBuildSideUnderAnUngroupedProbeIsRefusedByName() {
        assertThatThrownBy(grouped(facts.join(keys, "n", "key"), 2, 1, "keys")::next)
                .hasMessageContainingAll("INVALID_PLAN", "HashJoin", "grouped build side");
        assertThat(table.openResources()).isZero();
    }

    @Test
    void aUnionOfGroupedInputsKeepsEachGroupApart() {
        PlanBuilder both = facts.unionAll(scan(table, "more")).aggregate(List.of(), count().as("rows"));
        Task task = grouped(both, 2, 2, "facts", "more");
        task.addSplit("facts", 0, rows(3));
        task.addSplit("more", 0, rows(4));
        task.addSplit("more", 1, rows(5));
        task.noMoreSplits("facts");
        task.noMoreSplits("more");

        assertThat(firstColumn(task.start(2))).containsExactlyInAnyOrder(7L, 5L);
    }

    @Test
    void anExchangeOfUngroupedRowsIntoGroupsIsRefusedByName() {
        PlanBuilder ungrouped = scan(table, "keys");
        for (PlanBuilder mixed : List.of(facts.unionAll(ungrouped), ungrouped.unionAll(facts))) {
            assertThatThrownBy(grouped(mixed, 2, 1, "facts")::next)
                    .hasMessageContainingAll("INVALID_PLAN", "UnionAll", "cannot be exchanged into grouped drivers");
        }
    }

    @Test
    void aSplitThatDoesNotFitTheGroupsIsRefusedByName() {
        Task task = grouped(facts.join(keys, "n", "key"), 2, 1, "facts");
        task.noMoreSplits("facts", 1);

        assertThatThrownBy(() -> task.addSplit("facts", rows(1))).hasMessageContainingAll("facts", "needs a group");
        assertThatThrownBy(() -> task.addSplit("facts", 2, rows(1))).hasMessageContaining("groups 0 to 1");
        assertThatThrownBy(() -> task.noMoreSplits("facts", -1)).hasMessageContaining("no group -1");
        assertThatThrownBy(() -> task.addSplit("keys", 0, rows(1))).hasMessageContainingAll("keys", "not grouped");
        assertThatThrownBy(() -> task.addSplit("facts", 1, rows(1)))
                .hasMessageContainingAll("INVALID_STATE", "group 1", "after noMoreSplits");
        assertThatThrownBy(task::barrier).hasMessageContaining("grouped task");
        assertThatThrownBy(() -> grouped(facts, 2, 1, "fact")).hasMessageContaining("Did you mean \"facts\"?");
        assertThat(task.state()).isEqualTo(TaskState.RUNNING);
    }

    @Test
    void aRefusedFragmentLeavesNoPoolInTheEngine() {
        List<WeakReference<MemoryPool>> pools = new ArrayList<>();
        TaskHooks hooks = new TaskHooks() {
            @Override
            public void poolCreated(MemoryPool pool) {
                pools.add(new WeakReference<>(pool));
            }
        };
        TaskOptions options =
                TaskOptions.builder().attribute(TaskHooks.class, hooks).build();
        PlanFragment misnamed = PlanFragment.grouped(facts.build(), Set.of("fact"), 2, 1);

        try (Engine own = Engine.create()) {
            assertThatThrownBy(() -> own.newTask(misnamed, options)).hasMessageContaining("INVALID_ARGUMENT");
            System.gc();
            assertThat(pools).singleElement().matches(pool -> pool.get() == null);
        }
    }

    @Test
    void aFailureInOneGroupEndsAllAndCompletesNone() {
        CompletableFuture<Void> failing = new CompletableFuture<>();
        UnreadSplit waiting = new UnreadSplit();
        Task task = grouped(counted, 3, 2, "facts");
        task.addSplit("facts", 0, rows(1));
        task.addSplit("facts", 1, rowsThen(1, failing));
        task.addSplit("facts", 2, waiting);
        Results results = task.start(2);
        engine.runUntilIdle();
        failing.completeExceptionally(new IOException("gone"));

        assertThatThrownBy(results::toRows).hasRootCauseMessage("gone");
        assertThat(task.completedGroups().isEmpty()).isTrue();
        assertThat(waiting.discards()).isOne();
        assertThat(table.openResources()).isZero();
    }

    @Test
    void cancelAtAnyStepLeavesNothing() {
        engine.cancelAtEachStep(table, () -> {
            Task task = grouped(facts.join(keys, "n", "key").orderBy(desc("n")), 4, 2, "facts");
            List<Runnable> steps = new ArrayList<>();
            steps.add(() -> task.addSplit("facts", 0, rows(3)));
            steps.add(() -> task.start(2));
            steps.add(() -> task.addSplit("keys", rows(3)));
            steps.add(() -> task.addSplit("facts", 1, rows(3)));
            steps.add(() -> task.addSplit("facts", 2, rows(3)));
            steps.add(() -> task.noMoreSplits("keys"));
            steps.add(() -> task.noMoreSplits("facts", 0));
            steps.add(() -> task.noMoreSplits("facts"));
            return new SteppedEngine.Scenario(task, steps);
        });
    }

    @Test
    void anOperatorThatCannotBeMadeInAnyGroupFailsTheTaskAndLeavesNothing() {
        PlanNode plan = facts.join(scan(new ScriptedTable(rows(2))).project(col("n").as("key")), "n", "key")
                .build();
        try (Engine threads = Engine.create()) {
            int failures = 0;
            for (boolean failed = true; failed; failures += failed ? 1 : 0) {
                AtomicInteger untilFailure = new AtomicInteger(failures);
                ProtocolChecker checker = new ProtocolChecker() {
                    @Override
                    public Operator createOperator(String name, OperatorFactory factory, OperatorContext context) {
                        if (untilFailure.getAndDecrement() == 0) {
                            throw new IllegalStateException("cannot be made");
                        }
                        return super.createOperator(name, factory, context);
                    }
                };
                try (Task task = fedOnThreads(threads, plan, checker)) {
                    task.start(2);
                    failed = task.completion().join() == TaskState.FAILED;
                }
                assertThat(checker.violations()).isEmpty();
                assertThat(threads.memory().usedBytes()).isZero();
                assertThat(table.openResources()).isZero();
            }
            assertThat(failures).isGreaterThan(24);
        }
    }

    @Test
    void aCancelThatRacesWithGroupsOnThreadsLeavesNothing() {
        PlanNode plan = facts.repartition("n")
                .aggregate(List.of("n"), count().as("rows"))
                .build();
        try (Engine threads = Engine.create()) {
            for (int calls = 0; calls < 400; calls++) {
                AtomicInteger untilCancel = new AtomicInteger(calls);
                CompletableFuture<Void> due = new CompletableFuture<>();
                ProtocolChecker checker = new ProtocolChecker() {
                    @Override
                    protected void beforeCall(String operator, String method) {
                        if (untilCancel.getAndDecrement() == 0) {
                            due.complete(null);
                        }
                    }
                };
                try (Task task = fedOnThreads(threads, plan, checker)) {
                    task.start(2);
                    CompletableFuture.anyOf(due, task.completion()).join();
                }
                assertThat(checker.violations()).isEmpty();
                assertThat(threads.memory().usedBytes()).isZero();
                assertThat(table.openResources()).isZero();
            }
        }
    }

    @Test
    void tenThousandGroupsRunOnThreadsAndTheClosedOnesAreForgotten() {
        int groups = 10_000;
        List<WeakReference<Object>> traces = Collections.synchronizedList(new ArrayList<>());
        TaskHooks tracer = new TaskHooks() {
            @Override
            public Operator createOperator(String name, OperatorFactory factory, OperatorContext context) {
                // The task refers to a signal's guard for as long as it keeps the signal.
                context.task().newSignal(context);
                traces.add(new WeakReference<>(context.memory()));
                return factory.create(context);
            }
        };
        PlanFragment fragment = PlanFragment.grouped(counted.build(), Set.of("facts"), groups + 1, 4);
        TaskOptions options =
                TaskOptions.builder().attribute(TaskHooks.class, tracer).build();
        try (Engine threads = Engine.create();
                Task task = threads.newTask(fragment, options)) {
            Results results = task.start(2);
            for (int group = 0; group < groups; group++) {
                task.addSplit("facts", group, rows(2));
                task.noMoreSplits("facts", group);
            }
            for (int group = 0; group < groups; group++) {
                try (Batch batch = results.next()) {
                    assertThat(batch.toRows()).containsExactly(List.of(2L));
                }
            }
            System.gc();

            assertThat(traces.stream().filter(trace -> trace.get() != null).count())
                    .isLessThan(200);
            assertThat(task.stats().drivers()).hasSizeLessThan(50);
            task.noMoreSplits("facts");
            assertThat(results.next()).isNull();
            assertThat(scanStats(task).outputRows()).isEqualTo(2L * groups);
        }
    }

    private Task grouped(PlanBuilder plan, int groups, int concurrentGroups, String... inputs) {
        return engine.newTask(PlanFragment.grouped(plan.build(), Set.of(inputs), groups, concurrentGroups), 1);
    }

    /** Four groups that give no rows to read, so that the task can complete without a reader. */
    private static Task fedOnThreads(Engine threads, PlanNode plan, TaskHooks hooks) {
        PlanNode silent = PlanBuilder.from(plan).filter(col("n").gt(9)).build();
        Task task = threads.newTask(
                PlanFragment.grouped(silent, Set.of("facts"), 4, 2),
                TaskOptions.builder().attribute(TaskHooks.class, hooks).build());
        for (int group = 0; group < 4; group++) {
            task.addSplit("facts", group, rows(3));
        }
        task.noMoreSplits("facts");
        return task;
    }

    private Task groupedProducer(Engine threads, OutputBuffers outputs) {
        PlanFragment fragment = PlanFragment.grouped(counted.broadcastOutput(1).build(), Set.of("facts"), 5, 1);
        return outputs.newTask(threads, "counts", fragment, TaskOptions.defaults());
    }

    private Task consumer(Engine threads, OutputBuffers outputs) {
        Task task =
                threads.newTask(PlanBuilder.exchange(counted.outputType(), "in").build());
        task.addSplit("in", RemoteSplit.of(outputs, "counts", 0));
        task.noMoreSplits("in");
        return task;
    }

    private static NodeStats scanStats(Task task) {
        List<NodeStats> nodes = task.stats().nodes();
        return nodes.get(nodes.size() - 1);
    }

    private static List<Object> firstColumn(Results results) {
        return results.toRows().stream().map(row -> row.get(0)).toList();
    }
}
