package dev.sluice.internal.sort;

import static dev.sluice.dsl.Expressions.asc;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ForcedSpills;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.internal.testing.Sweep;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spills that are forced while memory is plentiful, so that they strike in every phase. */
class SortSpillTest {
    private static final ForcedSpills ALWAYS = chance -> true;

    @ParameterizedTest
    @CsvSource({"ORDER_BY,1", "ORDER_BY,2", "ORDER_BY,7", "PARTIAL,1", "PARTIAL,2", "TOP_N,1", "TOP_N,2"})
    void oneSpillAtAnyPointChangesNothing(Sorting sorting, int drivers) {
        RandomSort sort = new RandomSort(1, 18, Domain.VARCHAR);
        sweep(sorting, sort, 18).withDrivers(drivers).withBatchRows(1).spillAtEachChance();
    }

    @Test
    void aTopNMaySpillWhileItThinsItsCandidatesOut() {
        RandomSort sort = new RandomSort(0, 700, Domain.BIGINT);
        Sweep.of(sort.input().topN(120, sort.keys()))
                .withDrivers(1)
                .withBatchRows(50)
                .checking(rows -> sort.assertFirst(120, rows))
                .spillAtEachChance();
    }

    @ParameterizedTest
    @EnumSource
    void everyLayoutSortsThoughEveryChanceToSpillIsTaken(Domain domain) {
        RandomSort sort = new RandomSort(0b10_01, 50, domain, Domain.SMALLINT);
        try (Engine engine = Engine.create()) {
            for (Sorting sorting : Sorting.values()) {
                for (int drivers : new int[] {1, 2, 7}) {
                    CheckedRun run = CheckedRun.of(
                            engine,
                            sorting.all(50, sort.input(), sort.keys()).build(),
                            TaskOptions.builder().batchRows(16),
                            new ProtocolChecker(drivers, true, ALWAYS),
                            Task::toRows);
                    sort.assertFirst(50, run.rowsOrThrow());
                    assertThat(run.stats().spilledBytes()).isPositive();
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 7})
    void driversOnThreadsOfTheirOwnSpillBesidePeersThatSort(int drivers) {
        try (Engine engine = Engine.create()) {
            for (int first = 1; first < 1000; first += 150) {
                long from = first;
                Shuffled check = new Shuffled();
                CheckedRun.of(
                                engine,
                                Shuffled.keys(1500).orderBy(asc("key")).build(),
                                TaskOptions.builder().batchRows(16),
                                new ProtocolChecker(1, true, chance -> chance >= from && chance % 5 == 0),
                                task -> {
                                    task.start(drivers).forEach(check);
                                    return List.of();
                                })
                        .rowsOrThrow();
                check.assertSaw(1500);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aFailedAllocationOrACancelLeaksNothing(Sorting sorting) {
        RandomSort sort = new RandomSort(0, 8, Domain.LIST);
        for (ForcedSpills spills : List.of(ForcedSpills.NEVER, ALWAYS)) {
            sweep(sorting, sort, 8).withBatchRows(4).withSpills(spills).failEachAllocation();
            sweep(sorting, sort, 8).withBatchRows(4).withSpills(spills).cancelAtEachCall();
        }
    }

    @Test
    void aFailureLeaksNothingWhileASortInMemoryGoesToDisk() {
        Sweep sweep = Sweep.of(Shuffled.keys(40).orderBy(asc("key")))
                .inOrder()
                .withBatchRows(2)
                .withSpills(chance -> chance > 70);
        sweep.failEachAllocation();
        sweep.cancelAtEachCall();
    }

    @Test
    void aFailedAllocationLeaksNothingWhileATopNThinsItsCandidatesOut() {
        RandomSort sort = new RandomSort(0, 700, Domain.VARCHAR);
        for (ForcedSpills spills : List.<ForcedSpills>of(ForcedSpills.NEVER, chance -> chance % 7 == 0)) {
            Sweep.of(sort.input().topN(3, sort.keys()))
                    .withBatchRows(100)
                    .withSpills(spills)
                    .checking(rows -> sort.assertFirst(3, rows))
                    .failEachAllocation();
        }
    }

    private static Sweep sweep(Sorting sorting, RandomSort sort, int rowCount) {
        return Sweep.of(sorting.all(rowCount, sort.input(), sort.keys()))
                .withOptions(options -> options.attribute(ExchangeBudget.class, new ExchangeBudget(0)))
                .checking(rows -> sort.assertFirst(rowCount, rows));
    }
}
