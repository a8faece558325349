package dev.sluice.internal.window;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.cumeDist;
import static dev.sluice.dsl.Expressions.denseRank;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.firstValue;
import static dev.sluice.dsl.Expressions.lag;
import static dev.sluice.dsl.Expressions.lastValue;
import static dev.sluice.dsl.Expressions.lead;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.ntile;
import static dev.sluice.dsl.Expressions.over;
import static dev.sluice.dsl.Expressions.rank;
import static dev.sluice.dsl.Expressions.rowNumber;
import static dev.sluice.dsl.Expressions.sum;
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

import dev.sluice.Engine;
import dev.sluice.dsl.Expressions;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.expression.SortKey;
import dev.sluice.expression.WindowFrame;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ForcedSpills;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.internal.testing.Sweep;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowSpillTest {
    private static final Expression N = col("n");
    private static final Expression TEXT = col("text");
    private static final List<SortKey> BY_N = List.of(asc("n"));
    private static final WindowFrame WHOLE = rows(unboundedPreceding(), unboundedFollowing());

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aSpillAtAnyPointChangesNoAnswer(int drivers) {
        assertThat(Sweep.of(everyKindOfFunction())
                        .withDrivers(drivers)
                        .withBatchRows(4)
                        .spillAtEachChance())
                .hasSize(14);
    }

    @Test
    void aFailureOrCancelWhileSpillingLeaksNothing() {
        Sweep sweep = Sweep.of(everyKindOfFunction())
                .withDrivers(1)
                .withBatchRows(8)
                .withSpills(ForcedSpills.AT_EVERY_CHANCE);
        assertThat(sweep.failEachAllocation()).hasSize(14);
        assertThat(sweep.cancelAtEachCall()).hasSize(14);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aTopNSurvivesSpillsAndFaultsAtAnyPoint(int drivers) {
        Sweep sweep = Sweep.of(numbers(20)
                        .project(N, N.modulo(2).as("odd"))
                        .topNPerGroup(List.of("odd"), List.of(desc("n")), 2, rank()))
                .withDrivers(drivers)
                .withBatchRows(2);
        assertThat(sweep.spillAtEachChance())
                .containsExactlyInAnyOrder(row(19L, 1L, 1L), row(17L, 1L, 2L), row(18L, 0L, 1L), row(16L, 0L, 2L));
        sweep.withSpills(ForcedSpills.AT_EVERY_CHANCE).failEachAllocation();
        sweep.cancelAtEachCall();
    }

    @Test
    void functionsReachAcrossPages() {
        assertPlan(rightRowsOfOnePartition(20_000)).onLargeInput().returns(row(20_000));
    }

    @Test
    void aPartitionMayBeLargerThanMemory() {
        CheckedRun run = run(rightRowsOfOnePartition(400_000), 3 << 20);

        assertThat(run.rowsOrThrow()).containsExactly(row(400_000L));
        assertThat(run.stats().nodes()).anyMatch(node -> node.label().startsWith("Window") && node.spilledBytes() > 0);
    }

    @Test
    void aTopNMayKeepMoreThanMemoryHolds() {
        CheckedRun run = run(
                numbers(600_000)
                        .project(N, N.modulo(300_000).as("part"))
                        .topNPerGroup(List.of("part"), BY_N, 1)
                        .aggregate(List.of(), count(), max(N)),
                4 << 20);

        assertThat(run.rowsOrThrow()).containsExactly(row(300_000L, 299_999L));
        assertThat(run.stats().spilledBytes()).isPositive();
    }

    @Test
    void aSlidingPercentileNeedsItsPartitionInMemory() {
        WindowFrame frame = rows(preceding(5), currentRow());
        CheckedRun run =
                run(numbers(400_000).window(List.of(), BY_N, over(Aggregate.call("median", N), frame)), 4 << 20);

        assertThat(run.failure()).hasMessageStartingWith("MEMORY_LIMIT").hasMessageContaining("Window");
    }

    @Test
    void wideRowsMakeShortPages() {
        Expression wide = Expression.call("lpad", N.cast(Type.VARCHAR), lit(2_000), lit("0"));
        assertPlan(numbers(3_000)
                        .project(N, wide.as("text"))
                        .window(
                                List.of(),
                                BY_N,
                                over(max(TEXT)).as("most"),
                                lag(TEXT, 700, "0").as("before"))
                        .filter(col("most")
                                .eq(TEXT)
                                .and(col("before").cast(Type.BIGINT).eq(atLeastZero(N.minus(700)))))
                        .aggregate(List.of(), count()))
                .onLargeInput()
                .returns(row(3_000));
    }

    @Test
    void aTopNDropsMostRowsBeforeItSorts() {
        CheckedRun run = run(
                numbers(100_000)
                        .project(N, N.modulo(2).as("odd"))
                        .topNPerGroup(List.of("odd"), BY_N, 1)
                        .select("n"),
                64 << 20);

        assertThat(run.rowsOrThrow()).containsExactlyInAnyOrder(row(0L), row(1L));
        assertThat(run.stats().nodes().stream()
                        .mapToLong(node -> node.counters().getOrDefault("rows dropped early", 0L))
                        .sum())
                .isGreaterThan(90_000);
    }

    /** One partition is long enough for a tree of states, and the other is not. */
    private static PlanBuilder everyKindOfFunction() {
        WindowFrame near = range(preceding(9), following(1));
        return numbers(14)
                .project(N, N.lt(11).as("part"), N.cast(Type.VARCHAR).as("text"))
                .window(
                        List.of("part"),
                        BY_N,
                        cumeDist(),
                        lag(TEXT, 2, "none"),
                        firstValue(TEXT).over(near),
                        over(sum(N)),
                        over(max(N)),
                        over(Aggregate.call("median", N).filter(N.gt(1)), near),
                        over(Aggregate.call("percentile_disc", TEXT, lit(0.5)).filter(N.gt(1)), WHOLE),
                        over(Aggregate.call("array_agg", N), near));
    }

    /** Counts the rows in which every function has the value that arithmetic gives. The size is a multiple of four. */
    private static PlanBuilder rightRowsOfOnePartition(long size) {
        Expression first = atLeastZero(N.minus(5_000));
        return numbers(size)
                .window(
                        List.of(),
                        BY_N,
                        rowNumber().as("number"),
                        denseRank().as("rank"),
                        ntile(4).as("quarter"),
                        lead(N, 9_000, -1).as("later"),
                        lastValue(N).over(WHOLE).as("last"),
                        over(sum(N)).as("running"),
                        over(max(N)).as("most"),
                        over(sum(N), WHOLE).as("total"),
                        over(Aggregate.call("median", N), WHOLE).as("middle"),
                        over(sum(N), range(preceding(5_000), currentRow())).as("sliding"))
                .filter(Stream.of(
                                col("number").eq(N.plus(1)),
                                col("rank").eq(N.plus(1)),
                                col("quarter").eq(N.dividedBy(size / 4).plus(1)),
                                col("later")
                                        .eq(Expressions.when(N.lt(size - 9_000), N.plus(9_000))
                                                .otherwise(-1)),
                                col("most").eq(N),
                                col("last").eq(size - 1),
                                col("middle").eq((size - 1) / 2.0),
                                col("running").eq(sumFrom(lit(0), N)),
                                col("total").eq(size * (size - 1) / 2),
                                col("sliding").eq(sumFrom(first, N)))
                        .reduce(Expression::and)
                        .orElseThrow())
                .aggregate(List.of(), count());
    }

    private static Expression atLeastZero(Expression value) {
        return Expressions.when(value.gt(0), value).otherwise(0);
    }

    private static Expression sumFrom(Expression first, Expression last) {
        return first.plus(last).times(last.minus(first).plus(1)).dividedBy(2);
    }

    private static CheckedRun run(PlanBuilder plan, long memoryLimit) {
        try (Engine engine = Engine.create()) {
            TaskOptions.Builder options = TaskOptions.builder().memoryLimit(memoryLimit);
            return CheckedRun.of(engine, plan.build(), options, new ProtocolChecker(2, false), Task::toRows);
        }
    }
}
