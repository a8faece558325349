package dev.sluice.internal.sort;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.internal.exchange.Numbers.endless;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.exchange.DriverTag;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.exchange.Numbers;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.internal.vector.Block;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MergeTest {
    @ParameterizedTest
    @EnumSource
    void everyLayoutMergesAsPlainJavaSortsInEveryDirection(Domain domain) {
        try (Engine engine = Engine.create()) {
            for (int variant = 0; variant < 4; variant++) {
                for (RandomSort sort : List.of(
                        new RandomSort(variant, 300, domain), new RandomSort(variant, 300, domain, Domain.SMALLINT))) {
                    CheckedRun run = CheckedRun.of(
                            engine,
                            sort.input()
                                    .partialOrderBy(sort.keys())
                                    .localMerge(sort.keys())
                                    .build(),
                            TaskOptions.builder().batchRows(16),
                            new ProtocolChecker(7, true),
                            Task::toRows);
                    sort.assertFirst(300, run.rows());
                }
            }
        }
    }

    @Test
    void driversWithFewRowsOrNoneMerge() {
        for (int count : new int[] {0, 1, 100}) {
            assertPlan(numbers(count).localMerge(asc("n"))).returnsRowsInOrder(Numbers.rows(0, count));
        }
    }

    @Test
    void aLimitEndsTheMergeOfEndlessDrivers() {
        assertPlan(endless().localMerge(asc("n")).limit(50)).returnsRowsInOrder(Numbers.rows(0, 50));
    }

    @Test
    void aFailedDriverIsNotTakenForTheEnd() {
        assertPlan(numbers(20, Numbers.Then.FAIL).localMerge(asc("n"))).fails(INVALID_ARGUMENT, "out of numbers");
    }

    @Test
    void aKeyThatNothingElseReadsIsKept() {
        assertPlan(numbers(3)
                        .project(col("n"), col("n").times(-1).as("m"))
                        .partialOrderBy(asc("m"))
                        .localMerge(asc("m"))
                        .select("n"))
                .returnsInOrder(row(2L), row(1L), row(0L));
    }

    @Test
    void aRepartitionHasNoOrderToMerge() {
        assertThatThrownBy(() -> numbers(9)
                        .orderBy(asc("n"))
                        .repartition("n")
                        .select("n")
                        .localMerge(asc("n")))
                .hasMessageContaining("partialOrderBy");
    }

    /** All the rows of a driver precede those of the next, whose queue stays full all that time. */
    @Test
    void skewedDriversMergeInBoundedMemory() {
        try (Engine engine = Engine.create()) {
            CheckedRun run = CheckedRun.of(
                    engine,
                    numbers(100_000)
                            .then(DriverTag::new)
                            .localMerge(asc("driver"))
                            .select("n")
                            .build(),
                    TaskOptions.builder().batchRows(100).attribute(ExchangeBudget.class, new ExchangeBudget(1)),
                    new ProtocolChecker(4, false),
                    Task::toRows);

            assertThat(run.rows())
                    .isEqualTo(LongStream.range(0, 100_000)
                            .mapToObj(i -> List.of(i % 25_000 * 4 + i / 25_000))
                            .toList());
            assertThat(run.stats().peakBytes()).isLessThan(40_000);
        }
    }

    @Test
    void tiesGoByStreamAndAnOutputStopsAtItsCaps() {
        RowType type = RowType.of("key", Type.BIGINT, "stream", Type.BIGINT);
        try (Engine engine = Engine.create();
                SortedMerge merge = new SortedMerge(new SortOrder(type, List.of(asc("key"))), 2)) {
            Pool pool = Pool.of(engine.memory());
            for (long stream = 0; stream < 2; stream++) {
                merge.add(Block.ofRows(pool, type, List.of(row(1L, stream), row(2L, stream), row(3L, stream))));
            }
            try (Batch byRows = Batches.wrap(merge.next(pool, 3, 1_000));
                    Batch byBytes = Batches.wrap(merge.next(pool, 3, 1))) {
                assertThat(byRows.toRows()).isEqualTo(List.of(row(1L, 0L), row(1L, 1L), row(2L, 0L)));
                assertThat(byBytes.toRows()).isEqualTo(List.of(row(2L, 1L)));
            }
        }
    }
}
