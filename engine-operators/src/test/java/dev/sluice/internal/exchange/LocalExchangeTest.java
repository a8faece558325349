package dev.sluice.internal.exchange;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.exchange.Numbers.Then;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.testing.PlanAssert;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LocalExchangeTest {
    private static final List<UnaryOperator<PlanBuilder>> KINDS =
            List.of(PlanBuilder::gather, PlanBuilder::repartition, plan -> plan.repartition("n"));

    @Test
    void everyRowArrivesOnce() {
        KINDS.forEach(kind -> assertPlan(kind.apply(numbers(100))).returnsRows(Numbers.rows(0, 100)));
    }

    @Test
    void batchesLargerThanTheBudgetPass() {
        KINDS.forEach(kind -> withoutRoom(kind.apply(numbers(100))).returnsRows(Numbers.rows(0, 100)));
    }

    @Test
    void noInputGivesNoRows() {
        KINDS.forEach(kind -> assertPlan(kind.apply(numbers(0))).returns());
    }

    @Test
    void rowsWithoutColumnsAreCounted() {
        List<List<Object>> rows = Collections.nCopies(50, List.of());
        withoutRoom(PlanBuilder.values(RowType.EMPTY, rows).repartition().gather())
                .returnsRows(rows);
    }

    @Test
    void aGatherHasOneDriver() {
        assertPlan(numbers(2).gather().then(DriverTag::new)).returns(row(0, 0, 1), row(1, 0, 1));
    }

    @Test
    void roundRobinReachesEveryDriver() {
        assertPlan(PlanBuilder.values(Numbers.TYPE, Numbers.rows(0, 70))
                        .repartition()
                        .then(DriverTag::new))
                .withOptions(options -> options.batchRows(1))
                .satisfies(rows -> assertThat(rowsByDriver(rows).values())
                        .containsOnly(70L / (int) rows.get(0).get(2)));
    }

    @Test
    void equalKeysMeetOnOneDriver() {
        Double[] keys = {0.0, -0.0, null, Double.NaN, Double.longBitsToDouble(-1), 1.5, 2.5};
        List<List<Object>> input = IntStream.range(0, 84)
                .mapToObj(i -> row(keys[i % keys.length], "s" + i % 2))
                .toList();
        assertPlan(PlanBuilder.values(RowType.of("d", Type.DOUBLE, "s", Type.VARCHAR), input)
                        .repartition()
                        .repartition("d", "s")
                        .then(DriverTag::new))
                .satisfies(rows -> assertThat(rows.stream()
                                .map(row -> row(
                                        row.get(0) instanceof Double d ? (Object) (d + 0.0) : null,
                                        row.get(1),
                                        row.get(2)))
                                .distinct())
                        .hasSize(10));
    }

    @Test
    void hashingSpreadsConsecutiveKeysEvenly() {
        assertPlan(numbers(7000).repartition("n").then(DriverTag::new))
                .onLargeInput()
                .satisfies(rows -> {
                    int drivers = (int) rows.get(0).get(2);
                    assertThat(rowsByDriver(rows).values())
                            .hasSize(drivers)
                            .allMatch(size -> size > 0.8 * 7000 / drivers);
                });
    }

    @Test
    void consumersThatLeaveDoNotHoldUpTheOthers() {
        withoutRoom(numbers(300).repartition("n").then(node -> new DriverTag(node, 1)))
                .satisfies(rows -> assertThat(rowsByDriver(rows)).containsOnlyKeys(0));
    }

    @Test
    void endlessProducersStopWhenEveryConsumerHasLeft() {
        withoutRoom(Numbers.endless().repartition().then(node -> new DriverTag(node, 0)))
                .returns();
    }

    @Test
    void aFailedProducerIsNotTheEndOfTheData() {
        KINDS.forEach(kind -> assertPlan(kind.apply(numbers(20, Then.FAIL))).fails(INVALID_ARGUMENT, "out of numbers"));
    }

    @Test
    void theBudgetBoundsMemory() {
        // Eight megabytes pass through.
        withoutRoom(numbers(1_000_000).gather().limit(1, 999_999))
                .withOptions(options -> options.memoryLimit(2 << 20))
                .onLargeInput()
                .satisfies(rows -> assertThat(rows).hasSize(1));
    }

    @Test
    void smallBatchesThatAreQueuedAreJoined() {
        PlanBuilder oneRowEach = numbers(7).gather();
        List<Integer> sizes = new ArrayList<>();
        try (Engine engine = Engine.create();
                Task task = engine.newTask(
                        oneRowEach.build(),
                        TaskOptions.builder()
                                .attribute(TaskHooks.class, new ProtocolChecker(7, false))
                                .build())) {
            task.forEach(batch -> sizes.add(batch.rowCount()));
        }
        assertThat(sizes).hasSizeLessThan(7);
        assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(7);
    }

    @Test
    void anUnknownKeyIsRefused() {
        assertThatThrownBy(() -> numbers(1).repartition("m")).hasMessageStartingWith("UNKNOWN_COLUMN");
    }

    private static PlanAssert withoutRoom(PlanBuilder plan) {
        return assertPlan(plan).withOptions(options -> options.attribute(ExchangeBudget.class, new ExchangeBudget(0)));
    }

    private static Map<Object, Long> rowsByDriver(List<List<Object>> rows) {
        return rows.stream().collect(groupingBy(row -> row.get(1), counting()));
    }
}
