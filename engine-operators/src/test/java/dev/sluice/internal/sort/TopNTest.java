package dev.sluice.internal.sort;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.internal.exchange.Numbers;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TopNTest {
    /** The counts put the threshold among the nulls, where those come first, and past them. */
    @ParameterizedTest
    @EnumSource
    void everyLayoutGivesTheFirstRowsInEveryDirection(Domain domain) {
        try (Engine engine = Engine.create()) {
            for (int variant = 0; variant < 4; variant++) {
                RandomSort sort = new RandomSort(variant, 1200, domain, Domain.SMALLINT);
                for (int count : new int[] {5, 200}) {
                    CheckedRun run = CheckedRun.of(
                            engine,
                            sort.input().topN(count, sort.keys()).build(),
                            TaskOptions.builder().batchRows(16),
                            new ProtocolChecker(1, true),
                            Task::toRows);
                    assertThat(run.failure()).isNull();
                    sort.assertFirst(count, run.rows());
                }
            }
        }
    }

    @Test
    void theDriverCountDoesNotChangeTheRows() {
        RandomSort sort = new RandomSort(0b10_01, 900, Domain.WIDE_DECIMAL, Domain.DATE);
        assertPlan(sort.input().topN(40, sort.keys())).satisfies(rows -> sort.assertFirst(40, rows));
    }

    @Test
    void fewerRowsThanWantedAllComeOut() {
        assertPlan(numbers(30).topN(Long.MAX_VALUE, asc("n"))).returnsRowsInOrder(Numbers.rows(0, 30));
        assertPlan(numbers(0).topN(3, asc("n"))).returns();
    }

    @Test
    void memoryDoesNotGrowWithTheInputEvenIfEveryRowIsTheBestSoFar() {
        try (Engine engine = Engine.create()) {
            CheckedRun run = CheckedRun.of(
                    engine,
                    numbers(500_000).topN(2, desc("n")).build(),
                    TaskOptions.builder().memoryLimit(1 << 20),
                    new ProtocolChecker(2, false),
                    Task::toRows);
            assertThat(run.failure()).isNull();
            assertThat(run.rows()).containsExactly(row(499_999L), row(499_998L));
        }
    }

    @Test
    void aNegativeCountIsRefused() {
        assertThatThrownBy(() -> numbers(1).topN(-1, asc("n"))).hasMessageStartingWith("INVALID_ARGUMENT");
    }
}
