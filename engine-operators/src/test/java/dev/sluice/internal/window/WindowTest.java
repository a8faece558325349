package dev.sluice.internal.window;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.avg;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.denseRank;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.lag;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.dsl.Expressions.ntile;
import static dev.sluice.dsl.Expressions.over;
import static dev.sluice.dsl.Expressions.rank;
import static dev.sluice.dsl.Expressions.rowNumber;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.expression.WindowFrame.currentRow;
import static dev.sluice.expression.WindowFrame.following;
import static dev.sluice.expression.WindowFrame.preceding;
import static dev.sluice.expression.WindowFrame.range;
import static dev.sluice.expression.WindowFrame.rows;
import static dev.sluice.expression.WindowFrame.unboundedFollowing;
import static dev.sluice.expression.WindowFrame.unboundedPreceding;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.dsl.Expressions;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFrame;
import dev.sluice.expression.WindowFunction;
import dev.sluice.internal.operator.BuiltInNode;
import dev.sluice.internal.operator.RuntimeFilter;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WindowTest {
    private static final Expression N = col("n");
    private static final List<SortKey> BY_N = List.of(asc("n"));

    @Test
    void monthsAreCountedOnTheCalendar() {
        WindowFrame month = range(preceding(new Interval(1, 0, 0)), currentRow());
        List<Object> days = Stream.of("2024-02-28", "2024-02-29", "2024-03-31")
                .<Object>map(LocalDate::parse)
                .toList();
        assertCounts(Type.DATE, days, month, 1, 2, 2);
        assertCounts(Type.DATE, days, range(currentRow(), following(1)), 2, 1, 1);
        List<Object> times = Stream.of("2024-02-29T12:00", "2024-03-30T23:00", "2024-03-31T01:00")
                .<Object>map(LocalDateTime::parse)
                .toList();
        assertCounts(Type.TIMESTAMP, times, month, 1, 1, 3);
    }

    @Test
    void offsetsHoldAtTheExtremesOfAKey() {
        BigDecimal most = new BigDecimal("9".repeat(38));
        assertCounts(
                Type.decimal(38, 0),
                List.of(most.negate(), BigDecimal.ZERO, most),
                range(preceding(most), following(most)),
                2,
                3,
                2);
        assertCounts(
                Type.DOUBLE,
                List.of(-1 / 0.0, 1.0, 1.5, 1 / 0.0, Double.NaN),
                range(preceding(0.5), currentRow()),
                1,
                1,
                2,
                1,
                1);
    }

    @Test
    void aSumMayOverflowInPartOfAFrame() {
        BigDecimal most = new BigDecimal("9".repeat(38));
        Expression value = Expressions.when(N.lt(20), most).otherwise(most.negate());
        WindowFrame all = rows(unboundedPreceding(), unboundedFollowing());
        assertPlan(numbers(40)
                        .window(List.of(), BY_N, over(sum(value), all).as("sum"))
                        .select("sum")
                        .distinct())
                .returns(row(0));
    }

    @Test
    void theWorkForARowDoesNotGrowWithItsFrame() {
        int rows = 200_000;
        WindowFrame frame = rows(preceding(100_000), currentRow());
        Expression first = Expressions.when(N.gt(100_000), N.minus(100_000)).otherwise(0);
        CheckedRun run = run(
                numbers(rows)
                        .window(
                                List.of(),
                                BY_N,
                                over(min(N), frame).as("least"),
                                over(Aggregate.call("median", N), frame).as("middle"))
                        .filter(col("least")
                                .eq(first)
                                .and(col("middle").times(2).eq(first.plus(N))))
                        .aggregate(List.of(), count()),
                64 << 20);

        assertThat(run.rows()).containsExactly(row((long) rows));
        assertThat(run.stats().nodes().stream()
                        .mapToLong(node -> node.counters().getOrDefault("values folded", 0L))
                        .sum())
                .isBetween((long) rows, 15L * rows);
    }

    @Test
    void exactSumsComeFromRunningTotalsThoughThoseWrap() {
        List<Long> values = Arrays.asList(Long.MAX_VALUE, Long.MAX_VALUE, null, null, Long.MIN_VALUE, -1L, 3L);
        List<List<Object>> input = IntStream.range(0, values.size())
                .mapToObj(n -> row(n, values.get(n)))
                .toList();
        CheckedRun run = run(
                PlanBuilder.values(RowType.of("n", Type.INTEGER, "value", Type.BIGINT), input)
                        .window(
                                List.of(),
                                BY_N,
                                over(sum(col("value")), rows(preceding(1), currentRow()))
                                        .as("sum"))
                        .project(col("sum").cast(Type.VARCHAR).as("text")),
                64 << 20);

        assertThat(run.rows())
                .extracting(row -> row.get(0))
                .containsExactly(
                        "9223372036854775807",
                        "18446744073709551614",
                        "9223372036854775807",
                        null,
                        "-9223372036854775808",
                        "-9223372036854775809",
                        "2");
        assertThat(run.stats().nodes()).anyMatch(node -> node.counters().containsKey("values totalled"));
    }

    @Test
    void aTopNHoldsOnlyTheRowsThatItKeeps() {
        PlanBuilder input = numbers(1_000_000).project(N, N.modulo(2).as("odd"));
        CheckedRun top = run(input.topNPerGroup(List.of("odd"), List.of(desc("n")), 1), 8 << 20);
        assertThat(top.stats().spilledBytes()).isZero();
        assertThat(top.failure()).isNull();
        assertThat(top.rows()).containsExactlyInAnyOrder(row(999_999L, 1L), row(999_998L, 0L));
    }

    @Test
    void aFailedAllocationLeaksNothing() {
        WindowFrame frame = rows(preceding(10), currentRow());
        PlanNode plan = numbers(12)
                .window(
                        List.of(),
                        BY_N,
                        rank(),
                        lag(N, 1, 0),
                        over(avg(N), frame),
                        over(Aggregate.call("median", N), frame),
                        over(Aggregate.call("array_agg", N), frame))
                .topNPerGroup(List.of("rank()"), BY_N, 1, denseRank())
                .build();
        try (Engine engine = Engine.create()) {
            for (int failing = 1; ; failing++) {
                int[] untilFailure = {failing};
                ProtocolChecker fault = new ProtocolChecker(1, false) {
                    @Override
                    public void beforeAllocation() {
                        if (--untilFailure[0] == 0) {
                            throw new SluiceException(MEMORY_LIMIT, "injected");
                        }
                    }
                };
                CheckedRun run =
                        CheckedRun.of(engine, plan, TaskOptions.builder().batchRows(2), fault, Task::toRows);
                if (untilFailure[0] > 0) {
                    assertThat(run.rows()).hasSize(12);
                    return;
                }
                assertThat(run.failure()).hasMessageContaining("injected");
            }
        }
    }

    @Test
    void functionsThatNothingReadsAreDropped() {
        PlanBuilder plan =
                numbers(1).window(List.of(), BY_N, rank().as("a"), rowNumber().as("b"));
        assertThat(BuiltInNode.prune(plan.build(), Set.of("b")).outputType().names())
                .containsExactly("b");
        assertThat(BuiltInNode.prune(plan.build(), Set.of("n")).label()).isEqualTo("Numbers");
    }

    @Test
    void joinFiltersPassOnlyOnPartitionKeys() {
        try (MemoryTable table = MemoryTable.ofRows(RowType.of("a", Type.INTEGER, "n", Type.INTEGER), List.of())) {
            PlanBuilder scan = PlanBuilder.scan(table);
            for (PlanBuilder plan :
                    List.of(scan.window(List.of("a"), BY_N, rank()), scan.topNPerGroup(List.of("a"), BY_N, 1))) {
                assertThat(scanBelow(plan, "a")).contains("join filters");
                assertThat(scanBelow(plan, "n")).doesNotContain("join filters");
            }
        }
    }

    @Test
    void aListedFrameMayTakeSeveralSteps() {
        Aggregate joined = Aggregate.call("string_agg", N.cast(Type.VARCHAR), lit(","));
        CheckedRun run = run(
                numbers(40_000)
                        .window(
                                List.of(),
                                BY_N,
                                over(joined, rows(unboundedPreceding(), unboundedFollowing()))
                                        .as("all"))
                        .limit(1),
                64 << 20);

        String all = IntStream.range(0, 40_000).mapToObj(Integer::toString).collect(Collectors.joining(","));
        assertThat(run.rows()).containsExactly(row(0L, all));
    }

    @Test
    void roundingDoesNotDependOnWhichPartitionsShareADriver() {
        Expression value = lit(1.0).dividedBy(N.plus(1));
        WindowFrame frame = rows(preceding(40), following(3));
        Set<Set<List<Object>>> answers = new HashSet<>();
        assertPlan(numbers(700)
                        .project(N, N.modulo(9).as("part"))
                        .window(
                                List.of("part"),
                                BY_N,
                                over(sum(value), frame),
                                over(Aggregate.call("var_pop", value), frame),
                                over(Aggregate.call("percentile_cont", value, lit(0.3)), frame)))
                .onLargeInput()
                .satisfies(rows -> answers.add(Set.copyOf(rows)));

        assertThat(answers.size()).isOne();
    }

    @Test
    void callsWithoutAMeaningAreRefused() {
        assertRefused(over(sum(N).distinct()), "DISTINCT");
        assertRefused(ntile(0), "at least 1");
        assertRefused(WindowFunction.call("lag", N, N), "integer literal");
        assertRefused(WindowFunction.call("rnak"), "rank");
        assertRefused(over(count(), rows(preceding(-1), currentRow())), "from 0 up");
        assertRefused(over(count(), range(preceding(0.5), currentRow())), "too many digits");
        assertRefused(over(Aggregate.call("percentile_cont", N, N)), "may read no column");
        assertThatThrownBy(() -> rows(following(1), currentRow())).hasMessageContaining("cannot start");
    }

    private static String scanBelow(PlanBuilder plan, String filtered) {
        PlanNode node = BuiltInNode.push(plan.build(), new RuntimeFilter(filtered, (context, column) -> List.of()));
        while (!node.sources().isEmpty()) {
            node = node.sources().get(0);
        }
        return node.label();
    }

    private static void assertRefused(WindowFunction function, String reason) {
        assertThatThrownBy(() -> numbers(1).window(List.of(), BY_N, function))
                .isInstanceOf(SluiceException.class)
                .hasMessageContaining(reason);
    }

    private static void assertCounts(Type type, List<Object> keys, WindowFrame frame, int... counts) {
        assertPlan(PlanBuilder.values(
                                RowType.of("n", type),
                                keys.stream().map(List::of).toList())
                        .window(List.of(), BY_N, over(count(), frame)))
                .returnsRows(IntStream.range(0, counts.length)
                        .mapToObj(i -> row(keys.get(i), counts[i]))
                        .toList());
    }

    private static CheckedRun run(PlanBuilder plan, long memoryLimit) {
        try (Engine engine = Engine.create()) {
            TaskOptions.Builder options = TaskOptions.builder().memoryLimit(memoryLimit);
            return CheckedRun.of(engine, plan.build(), options, new ProtocolChecker(2, false), Task::toRows);
        }
    }
}
