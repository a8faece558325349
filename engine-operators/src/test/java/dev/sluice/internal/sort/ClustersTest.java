package dev.sluice.internal.sort;

import static dev.sluice.dsl.Expressions.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.internal.testing.Sweep;
import dev.sluice.internal.tuning.FastPath;
import dev.sluice.internal.tuning.Forced;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskStats;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClustersTest {
    private static final Forced ALWAYS = Forced.of(FastPath.CLUSTERED_SORT_INPUT, true);

    @Test
    void aLargeSortClustersTheRowsThatComeAfterItsFirstMegabytes() {
        Shuffled check = new Shuffled();
        try (Engine engine = Engine.builder().memoryLimit(256 << 20).build();
                Task task = engine.newTask(
                        Shuffled.keys(550_000).orderBy(asc("key")).build())) {
            task.forEach(check);

            check.assertSaw(550_000);
            assertThat(rowsClustered(task.stats())).isBetween(250_000L, 300_000L);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyLayoutSortsFromClusters(Domain domain) {
        RandomSort sort = new RandomSort(0b01_10, 300, domain, Domain.SMALLINT);
        try (Engine engine = Engine.builder().memoryLimit(1L << 30).build()) {
            CheckedRun run = CheckedRun.of(
                    engine,
                    sort.input().orderBy(sort.keys()).build(),
                    TaskOptions.builder().batchRows(16).attribute(Forced.class, ALWAYS),
                    new ProtocolChecker(2, false),
                    Task::toRows);

            sort.assertFirst(300, run.rowsOrThrow());
            assertThat(rowsClustered(run.stats())).isPositive();
        }
    }

    @Test
    void aFailedAllocationOrASpillLeaksNothing() {
        RandomSort sort = new RandomSort(0, 12, Domain.VARCHAR);
        Sweep sweep = Sweep.of(sort.input().orderBy(sort.keys()))
                .withDrivers(1)
                .withBatchRows(4)
                .withOptions(options -> options.attribute(Forced.class, ALWAYS))
                .checking(rows -> sort.assertFirst(12, rows));

        sweep.failEachAllocation();
        sweep.spillAtEachChance();
    }

    private static long rowsClustered(TaskStats stats) {
        return stats.nodes().stream()
                .mapToLong(node -> node.counters().getOrDefault("rowsClustered", 0L))
                .sum();
    }
}
