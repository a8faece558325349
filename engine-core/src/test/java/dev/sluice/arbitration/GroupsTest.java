package dev.sluice.arbitration;

import static dev.sluice.arbitration.Hoard.MIB;
import static dev.sluice.arbitration.Hoard.await;
import static dev.sluice.arbitration.Hoard.awaitBlocked;
import static dev.sluice.arbitration.Hoard.spilling;
import static dev.sluice.arbitration.Hoard.stubborn;
import static dev.sluice.arbitration.LimitedEngine.options;
import static dev.sluice.arbitration.LimitedEngine.outcome;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.fixture.TestEngine.assertFails;
import static dev.sluice.operator.BlockingReason.MEMORY;
import static dev.sluice.operator.BlockingReason.OTHER;
import static dev.sluice.task.TaskState.FAILED;
import static dev.sluice.task.TaskState.FINISHED;
import static dev.sluice.task.TaskState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.fixture.Nodes;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.ResourceGroup;
import dev.sluice.task.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Resource groups, queries of several tasks, and the wait before a query starts. */
class GroupsTest {
    private static final ResourceGroup QUIET = ResourceGroup.builder("quiet").build();

    @RegisterExtension
    final LimitedEngine engine = new LimitedEngine(Duration.ofDays(1));

    private final CompletableFuture<Void> go = new CompletableFuture<>();

    @Test
    void aGroupOverItsLimitSpillsOnlyItsOwnQueries() throws Exception {
        ResourceGroup tenant =
                ResourceGroup.builder("tenant").memoryLimit(16 * MIB).build();
        Hoard outsider = spilling().takes(30).awaits(go);
        Hoard insider = spilling().takes(10).awaits(go);
        engine.startAndPark(outsider, options());
        engine.startAndPark(insider, options().group(tenant));

        assertThat(outcome(engine.start(stubborn().takes(10), options().group(tenant))))
                .isEqualTo(FINISHED);
        assertThat(insider.mebibytesSpilled).hasPositiveValue();
        assertThat(outsider.mebibytesSpilled).hasValue(0);
    }

    @Test
    void equalGroupsShareOneLimitAndFailOnlyTheirOwn() throws Exception {
        Task outsider =
                engine.startAndPark(stubborn().takes(30).awaits(go), options().priority(-1));
        CompletableFuture<Void> grow = new CompletableFuture<>();
        List<Task> insiders = Stream.of(10, 6)
                .map(size -> engine.startAndPark(
                        stubborn().takes(size).awaits(grow).takes(4),
                        options()
                                .group(ResourceGroup.builder("tenant")
                                        .memoryLimit(16 * MIB)
                                        .build())))
                .toList();

        grow.complete(null);

        assertThat(outcome(insiders.get(0))).isEqualTo(FAILED);
        assertThat(insiders.get(0).error().orElseThrow()).hasMessageContaining("group \"tenant\" has used 16 MiB");
        assertThat(outcome(insiders.get(1))).isEqualTo(FINISHED);
        assertThat(outsider.state()).isEqualTo(RUNNING);
    }

    @Test
    void whenTheEngineIsFullTheGroupThatHoldsMostLosesAQueryWhateverItsPriority() throws Exception {
        Task quiet = engine.startAndPark(
                stubborn().takes(20).awaits(go).takes(5), options().group(QUIET));
        List<Task> flood = Stream.of(10, 9, 9)
                .map(size -> engine.startAndPark(
                        stubborn().takes(size).awaits(go).takes(100), options().priority(9)))
                .toList();

        go.complete(null);

        assertThat(outcome(flood.get(0))).isEqualTo(FAILED);
        assertThat(outcome(quiet)).isEqualTo(FINISHED);
    }

    @Test
    void queriesPastAGroupsCapStartByPriorityAndThenAge() throws Exception {
        ResourceGroup single =
                ResourceGroup.builder("single").maxRunningQueries(1).build();
        engine.startAndPark(stubborn().awaits(go), options().group(single));
        List<String> order = new CopyOnWriteArrayList<>();
        List<Task> queued = new ArrayList<>();
        for (String name : List.of("old", "cancelled", "new", "urgent")) {
            Hoard hoard = stubborn().runsUntil(() -> order.add(name));
            queued.add(engine.start(hoard, options().group(single).priority(name.equals("urgent") ? 1 : 0)));
            awaitBlocked(queued.get(queued.size() - 1), MEMORY);
        }
        queued.get(1).close();
        assertThat(order).isEmpty();

        go.complete(null);

        assertThat(outcome(queued.get(2))).isEqualTo(FINISHED);
        assertThat(order).containsExactly("urgent", "old", "new");
    }

    @Test
    void aQueryWaitsForAMinimumGrantButNotBehindAnotherGroupsFlood() throws Exception {
        for (int i = 0; i < 4; i++) {
            Hoard busy = stubborn().takes(8).runsUntil(go::isDone);
            engine.start(busy);
            await(() -> busy.mebibytesTaken.get() == 8);
        }
        Task fifth = engine.start(stubborn().takes(1));
        awaitBlocked(fifth, MEMORY);

        assertThat(outcome(engine.start(stubborn().takes(1), options().group(QUIET))))
                .isEqualTo(FINISHED);
        assertThat(fifth.state()).isEqualTo(RUNNING);
        go.complete(null);
        assertThat(outcome(fifth)).isEqualTo(FINISHED);
    }

    @Test
    void endlessQueriesThatUseLittleMemoryShutNobodyOut() throws Exception {
        for (int i = 0; i < 4; i++) {
            Hoard busy = stubborn().takes(1).runsUntil(go::isDone);
            engine.start(busy);
            await(() -> busy.mebibytesTaken.get() == 1);
        }

        assertThat(outcome(engine.start(stubborn().takes(1)))).isEqualTo(FINISHED);
    }

    @Test
    void thousandsOfIdleQueriesThatWakeTogetherQueueAgain() throws Exception {
        List<Task> tasks = Stream.generate(
                        () -> engine.start(stubborn().awaits(go).takes(10)))
                .limit(4000)
                .toList();
        tasks.forEach(task -> awaitBlocked(task, OTHER));

        go.complete(null);

        for (Task task : tasks) {
            assertThat(outcome(task)).isEqualTo(FINISHED);
        }
    }

    @Test
    void idleQueriesGiveUpTheirGrants() throws Exception {
        List<Task> idle = Stream.generate(() -> engine.startAndPark(stubborn().awaits(go), options()))
                .limit(20)
                .toList();

        go.complete(null);

        for (Task task : idle) {
            assertThat(outcome(task)).isEqualTo(FINISHED);
        }
    }

    @Test
    void oneThreadCanStepMoreSerialTasksThanThereAreGrants() {
        List<Task> tasks = Stream.generate(() -> engine.engine().newTask(Nodes.numbers(3)))
                .limit(6)
                .toList();

        tasks.forEach(task -> task.next().close());

        assertThat(tasks).allSatisfy(task -> assertThat(task.toRows()).hasSize(2));
    }

    @Test
    void tasksOfOneQueryShareItsLimitAndItsPlaceAndFailTogether() throws Exception {
        ResourceGroup single =
                ResourceGroup.builder("single").maxRunningQueries(1).build();
        var shared = options().queryId("q7").memoryLimit(8 * MIB).group(single);
        Task first = engine.startAndPark(stubborn().takes(5).awaits(go), shared);

        Task second = engine.start(stubborn().takes(5), shared);

        assertThat(outcome(second)).isEqualTo(FAILED);
        assertThat(outcome(first)).isEqualTo(FAILED);
        assertThat(first.error().orElseThrow()).hasMessageContaining("query \"q7\" has used 8 MiB");
    }

    @Test
    void tasksOfOneQueryMustAgreeOnItsSettingsUntilItEnds() {
        PlanNode plan = Nodes.numbers(1);
        var other = options().queryId("q7").memoryLimit(MIB).build();
        try (Task first = engine.engine().newTask(plan, options().queryId("q7").build())) {
            assertFails(INVALID_ARGUMENT, () -> engine.engine().newTask(plan, other))
                    .hasMessageContaining("q7");
            assertThat(first.toRows()).hasSize(1);
        }

        assertThat(engine.engine().newTask(plan, other).toRows()).hasSize(1);
    }
}
