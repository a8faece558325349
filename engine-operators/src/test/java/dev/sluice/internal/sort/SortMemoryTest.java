package dev.sluice.internal.sort;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.when;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskStats;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sorts under real limits, which their rows pass several times over. */
class SortMemoryTest {
    private static final int MEGABYTE = 1 << 20;

    @ParameterizedTest
    @EnumSource
    void stringsSortWithAnyNumberOfDrivers(Sorting sorting) {
        for (int drivers : new int[] {1, 2, 7}) {
            PlanBuilder plan = sorting.all(30_000, Shuffled.keysAndTexts(30_000, 300), asc("text"));
            assertThat(run(plan, 30_000, 8 * MEGABYTE, drivers, 512).spilledBytes())
                    .isPositive();
        }
    }

    @Test
    void moreRunsThanMemoryCanReadAtOnceMergeInSeveralPasses() {
        TaskStats stats = run(Shuffled.keysAndTexts(200_000, 100).orderBy(asc("key")), 200_000, MEGABYTE, 2, 128);
        assertThat(stats.nodes().stream().mapToLong(node -> node.counters().getOrDefault("intermediateMerges", 0L)))
                .anyMatch(merges -> merges > 1);
    }

    /** Memory is shortest just when a sort needs more scratch, and without that each run would be a few pages. */
    @Test
    void aSpillWritesFewLongRuns() {
        TaskStats stats = run(Shuffled.keys(400_000).orderBy(asc("key")), 400_000, 2 * MEGABYTE, 2, 256);

        assertThat(stats.nodes().stream()
                        .mapToLong(node -> node.counters().getOrDefault("runsWritten", 0L))
                        .sum())
                .isBetween(2L, 30L);
    }

    @Test
    void aTopNWhoseRowsDoNotFitStillThinsThemOut() {
        PlanBuilder plan = Shuffled.keysAndTexts(60_000, 300).topN(14_000, asc("key"));
        assertThat(run(plan, 14_000, 4 * MEGABYTE, 2, 256).spilledBytes()).isPositive();
    }

    @ParameterizedTest
    @EnumSource
    void rowsOfAMegabyteSort(Sorting sorting) {
        PlanBuilder plan = sorting.all(40, Shuffled.keysAndTexts(40, MEGABYTE), asc("text"));
        assertThat(run(plan, 40, 32 * MEGABYTE, 2, 1).spilledBytes()).isPositive();
    }

    /** By the average size of a row, they would all go in one block, for which there is no room. */
    @Test
    void largeRowsThatSortTogetherAmongSmallOnesComeInSmallBlocks() {
        PlanBuilder plan = Shuffled.keys(100_000)
                .project(
                        col("key"),
                        call("rpad", "", when(col("key").lt(300), 100_000).otherwise(1), "x")
                                .as("text"))
                .orderBy(asc("key"));
        assertThat(run(plan, 100_000, 24 * MEGABYTE, 2).spilledBytes()).isPositive();
    }

    @ParameterizedTest
    @EnumSource
    void aSortThatWaitsForASlowReaderGivesItsMemoryToAnotherQuery(Sorting sorting) {
        PlanBuilder plan = sorting.all(60_000, Shuffled.keysAndTexts(60_000, 200), asc("key"));
        try (Engine engine = Engine.builder().memoryLimit(32 * MEGABYTE).build();
                Task slow = engine.newTask(plan.build());
                Task other = engine.newTask(
                        Shuffled.keysAndTexts(70_000, 200).orderBy(asc("key")).build())) {
            Shuffled check = new Shuffled();
            try (Batch first = slow.next()) {
                check.accept(first);
            }
            assertThat(slow.stats().spilledBytes()).isZero();

            other.forEach(new Shuffled());

            assertThat(slow.stats().spilledBytes()).isPositive();
            assertThat(engine.memory().usedBytes()).isLessThan(4 * MEGABYTE);
            slow.forEach(check);
            check.assertSaw(60_000);
        }
    }

    private static TaskStats run(PlanBuilder plan, long rowCount, long limit, int drivers) {
        return run(plan, rowCount, limit, drivers, 1024);
    }

    private static TaskStats run(PlanBuilder plan, long rowCount, long limit, int drivers, int batchRows) {
        try (Engine engine = Engine.create()) {
            Shuffled check = new Shuffled();
            TaskOptions.Builder options =
                    TaskOptions.builder().memoryLimit(limit).batchRows(batchRows);
            CheckedRun run = CheckedRun.of(engine, plan.build(), options, new ProtocolChecker(), task -> {
                task.start(drivers).forEach(check);
                return List.of();
            });
            assertThat(run.failure()).isNull();
            check.assertSaw(rowCount);
            return run.stats();
        }
    }
}
