package dev.sluice.exchange;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.internal.exchange.Numbers.endless;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.internal.exchange.Numbers.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.exchange.DriverTag;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.exchange.Numbers;
import dev.sluice.plan.PlanFragment;
import dev.sluice.task.Poll;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows on their way from some tasks to others. */
class ExchangeTest {
    private static final PlanBuilder IN = PlanBuilder.exchange(Numbers.TYPE, "in");
    private static final PlanBuilder MERGED = PlanBuilder.mergeExchange(Numbers.TYPE, "in", asc("n"));

    @RegisterExtension
    final Cluster cluster = new Cluster();

    @ParameterizedTest
    @ValueSource(longs = {1, 4 << 20})
    void equalKeysFromAllProducersMeetInOneTask(long budget) {
        cluster.budget = budget;
        PlanBuilder plan = numbers(300).partitionedOutput(3, "n");
        List<Task> producers = List.of(cluster.produce("a", plan, 1), cluster.produce("b", plan, 3));

        List<List<List<Object>>> shares = consumeOnThreeTasks(IN, "a", "b");

        assertThat(shares)
                .allMatch(share -> share.size() > 100
                        && share.size() == 2 * Set.copyOf(share).size());
        assertThat(shares.stream().flatMap(share -> share.stream().distinct()).toList())
                .hasSize(300)
                .hasSameElementsAs(objects(0, 300));
        assertThat(producers).allMatch(task -> task.state() == TaskState.FINISHED);
    }

    @Test
    void aBroadcastReachesEveryTask() {
        cluster.budget = 1;
        cluster.produce("p", numbers(100).broadcastOutput(3), 1);

        assertThat(consumeOnThreeTasks(IN, "p"))
                .allSatisfy(share -> assertThat(share).containsExactlyInAnyOrderElementsOf(objects(0, 100)));
    }

    @Test
    void arbitraryRowsReachOneTaskEach() {
        cluster.budget = 1;
        cluster.produce("p", numbers(300).arbitraryOutput(3), 2);

        assertThat(consumeOnThreeTasks(IN, "p").stream().flatMap(List::stream))
                .containsExactlyInAnyOrderElementsOf(objects(0, 300));
    }

    @Test
    void arbitraryRowsDoNotWaitForAnAbsentTask() {
        cluster.budget = 1;
        cluster.produce("p", numbers(100).arbitraryOutput(2), 1);

        assertThat(cluster.read(cluster.newConsumer(IN, cluster.split("p", 1)))).hasSize(100);
    }

    @Test
    void rowsWithoutColumnsAreCounted() {
        List<List<Object>> rows = Collections.nCopies(55, List.of());
        cluster.produce("p", PlanBuilder.values(RowType.EMPTY, rows).broadcastOutput(1), 1);

        Task task = cluster.newConsumer(PlanBuilder.exchange(RowType.EMPTY, "in"), cluster.split("p", 0));
        assertThat(cluster.read(task)).isEqualTo(rows);
    }

    @Test
    void noSplitsGiveNoRows() {
        assertThat(cluster.read(cluster.newConsumer(IN))).isEmpty();
        assertThat(cluster.read(cluster.newConsumer(MERGED))).isEmpty();
    }

    @Test
    void splitsAndProducersMayComeAfterTheStart() {
        for (PlanBuilder plan : List.of(IN, MERGED)) {
            Task task = cluster.newTask(plan);
            Results results = task.start(2);
            cluster.runUntilIdle();
            task.addSplit("in", cluster.split("p", 0));
            cluster.runUntilIdle();
            cluster.produce("p", numbers(25).partitionedOutput(1), 1);
            cluster.runUntilIdle();
            task.noMoreSplits("in");

            assertThat(cluster.read(results, task)).containsExactlyInAnyOrderElementsOf(objects(0, 25));
            cluster.buffers.remove("p");
        }
    }

    @Test
    void aPageLargerThanTheBudgetAndTheBatchIsDelivered() {
        cluster.budget = 1;
        cluster.batchRows = 5_000;
        cluster.produce("p", numbers(5_000).partitionedOutput(1), 1);
        cluster.batchRows = 100;

        assertThat(cluster.read(cluster.newConsumer(IN, cluster.split("p", 0)))).hasSize(5_000);
    }

    @Test
    void noRowWaitsForAPageToFill() {
        cluster.produce("p", numbers(3, Numbers.Then.STALL).partitionedOutput(1), 1);

        assertThat(cluster.read(cluster.newConsumer(IN.limit(3), cluster.split("p", 0))))
                .isEqualTo(rows(0, 3));
    }

    @Test
    void aConsumerThatLeavesFreesItsBlockedProducer() {
        cluster.budget = 1;
        Task producer = cluster.produce("p", endless().partitionedOutput(2, "n"), 2);
        Task idle = cluster.newConsumer(IN, cluster.split("p", 0));
        Task limited = cluster.newConsumer(IN.limit(500), cluster.split("p", 1));
        Results results = limited.start(2);
        cluster.runUntilIdle();
        assertThat(producer.stats().blockedDrivers()).isEqualTo(2);

        idle.cancel();

        assertThat(cluster.read(results, limited)).hasSize(500);
        assertThat(producer.state()).isEqualTo(TaskState.FINISHED);
    }

    @Test
    void aSplitThatComesAfterTheEndStillReleasesItsProducer() {
        cluster.budget = 1;
        Task producer = cluster.produce("p", endless().partitionedOutput(1), 1);
        Task consumer = cluster.newTask(IN);
        consumer.start(1);
        cluster.runUntilIdle();
        consumer.cancel();

        consumer.addSplit("in", cluster.split("p", 0));
        cluster.runUntilIdle();

        assertThat(producer.state()).isEqualTo(TaskState.FINISHED);
    }

    @Test
    void aSplitSentAgainIsReadOnceAndDoesNotReleaseItsProducer() {
        cluster.produce("p", numbers(25).partitionedOutput(1), 1);
        Task task = cluster.newTask(MERGED);
        task.addSplit("in", cluster.split("p", 0), 7);
        task.addSplit("in", cluster.split("p", 0), 7);
        task.noMoreSplits("in");

        assertThat(cluster.read(task)).isEqualTo(rows(0, 25));
    }

    @Test
    void hashingAmongTasksAndThenDriversGivesEveryDriverRows() {
        cluster.batchRows = 100;
        cluster.produce("p", numbers(4_000).partitionedOutput(4, "n"), 1);
        Task task = cluster.newConsumer(IN.repartition("n").then(DriverTag::new), cluster.split("p", 1));

        Map<Object, Long> rowsByDriver = cluster.read(task.start(4), task).stream()
                .collect(Collectors.groupingBy(row -> row.get(1), Collectors.counting()));

        assertThat(rowsByDriver.values()).hasSize(4).allMatch(count -> count > 180);
    }

    /** Each producer begins with rows for just the merge that the other's first rows keep waiting. */
    @Test
    void mergesOfOppositelySkewedProducersDoNotDeadlock() {
        cluster.budget = 1;
        PlanBuilder merged = PlanBuilder.mergeExchange(skewed(0).outputType(), "in", asc("n"));
        for (int first = 0; first < 3; first++) {
            cluster.produce("p" + first, skewed(first).partitionedOutput(3, "key"), 1);
        }

        List<List<List<Object>>> shares = consumeOnThreeTasks(merged, "p0", "p1", "p2");

        assertThat(shares.stream().filter(share -> !share.isEmpty())).hasSizeGreaterThan(1);
        assertThat(shares.stream().mapToInt(List::size).sum()).isEqualTo(3 * 600);
        shares.forEach(share -> assertThat(
                        share.stream().map(row -> (Long) row.get(0)).toList())
                .isSorted());
    }

    @Test
    void aStalledMergeHoldsItsSkewedProducersBack() {
        cluster.budget = 1;
        cluster.batchRows = 100;
        cluster.produce("early", numbers(50_000).partitionedOutput(1), 1);
        cluster.produce(
                "late", numbers(50_000).project(col("n").plus(50_000).as("n")).partitionedOutput(1), 1);
        Task task = cluster.newConsumer(MERGED, cluster.split("late", 0), cluster.split("early", 0));
        assertThat(task.poll()).isInstanceOf(Poll.Blocked.class);
        cluster.runUntilIdle();

        assertThat(cluster.read(task)).isEqualTo(rows(0, 100_000));
        assertThat(cluster.engine.memory().peakBytes()).isLessThan(40_000);
    }

    @Test
    void aMergeGoesOnBesideAStalledTaskWhoseRowsSpill() {
        PlanFragment plan =
                PlanFragment.of(numbers(100_000).partitionedOutput(2, "n").build());
        TaskOptions options =
                TaskOptions.builder().memoryLimit(384 << 10).batchRows(500).build();
        try (Task producer = cluster.buffers.newTask(cluster.engine, "long", plan, options)) {
            producer.start(1);
            long[] first = merge("long", 0);
            assertThat(producer.stats().spilledBytes()).isGreaterThan(50_000);
            long[] second = merge("long", 1);

            assertThat(second).isSorted();
            assertThat(LongStream.concat(LongStream.of(first), LongStream.of(second))
                            .sorted()
                            .toArray())
                    .isEqualTo(LongStream.range(0, 100_000).toArray());
        }
        assertThat(cluster.engine.gauges().spillFileBytes()).isZero();
    }

    private long[] merge(String producer, int destination) {
        try (Task task = Cluster.fed(cluster.engine.newTask(MERGED.build()), cluster.split(producer, destination))) {
            return task.toRows().stream().mapToLong(row -> (Long) row.get(0)).toArray();
        }
    }

    @Test
    void aGraphOnRealThreadsLosesNoRow() {
        TaskOptions options = TaskOptions.builder()
                .attribute(ExchangeBudget.class, new ExchangeBudget(2_000))
                .batchRows(50)
                .build();
        PlanFragment source =
                PlanFragment.of(numbers(20_000).partitionedOutput(3, "n").build());
        PlanFragment sort = PlanFragment.of(IN.partialOrderBy(asc("n"))
                .localMerge(asc("n"))
                .partitionedOutput(1)
                .build());
        try (Task first = cluster.buffers.newTask(cluster.engine, "source", source, options);
                Task top = cluster.engine.newTask(MERGED.build(), options)) {
            List<Task> tasks = new ArrayList<>(List.of(first));
            for (int i = 0; i < 3; i++) {
                Task middle = cluster.buffers.newTask(cluster.engine, "sort" + i, sort, options);
                tasks.add(Cluster.fed(middle, cluster.split("source", i)));
                top.addSplit("in", cluster.split("sort" + i, 0));
            }
            top.noMoreSplits("in");
            tasks.forEach(task -> task.start(3));

            assertThat(top.toRows()).isEqualTo(rows(0, 20_000));
            assertThat(tasks).allMatch(task -> task.completion().join() == TaskState.FINISHED);
        }
    }

    private List<List<List<Object>>> consumeOnThreeTasks(PlanBuilder plan, String... producers) {
        List<Task> tasks = IntStream.range(0, 3)
                .mapToObj(i -> cluster.newConsumer(
                        plan,
                        Stream.of(producers).map(name -> cluster.split(name, i)).toArray(RemoteSplit[]::new)))
                .toList();
        List<Results> results = tasks.stream().map(task -> task.start(2)).toList();
        return IntStream.range(0, 3)
                .mapToObj(i -> cluster.read(results.get(i), tasks.get(i)))
                .toList();
    }

    /** Ordered rows in six long runs of one key each. */
    private static PlanBuilder skewed(int firstKey) {
        return PlanBuilder.values(
                Numbers.TYPE.and("key", Type.BIGINT),
                LongStream.range(0, 600)
                        .mapToObj(n -> List.of(n, (2L * firstKey + n / 100) % 6))
                        .toList());
    }

    private static List<List<Object>> objects(long from, long to) {
        return rows(from, to).stream().map(List::<Object>copyOf).toList();
    }
}
