package dev.sluice.internal.sort;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.exchange.ExchangeBudget;
import dev.sluice.internal.exchange.Numbers;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OrderByTest {
    private static final PlanBuilder WORDS = PlanBuilder.values(
            RowType.of("word", Type.VARCHAR),
            List.of(row("😀"), row((Object) null), row("\uFFFD"), row("ab"), row(""), row("a")));

    @Test
    void stringsGoByTheirUtf8BytesAndNullsAreLargest() {
        assertPlan(WORDS.orderBy(asc("word")))
                .returnsInOrder(row(""), row("a"), row("ab"), row("\uFFFD"), row("😀"), row((Object) null));
        assertPlan(WORDS.orderBy(desc("word")))
                .returnsInOrder(row((Object) null), row("😀"), row("\uFFFD"), row("ab"), row("a"), row(""));
    }

    /** The second key shows that values which are equal, such as both zeros, tie. */
    @ParameterizedTest
    @EnumSource
    void everyLayoutSortsAsPlainJavaDoesInEveryDirection(Domain domain) {
        try (Engine engine = Engine.create()) {
            for (int variant = 0; variant < 4; variant++) {
                RandomSort sort = new RandomSort(variant, 700, domain, Domain.SMALLINT);
                for (int batchRows : new int[] {2, 1000}) {
                    CheckedRun run = CheckedRun.of(
                            engine,
                            sort.input().orderBy(sort.keys()).build(),
                            TaskOptions.builder().batchRows(batchRows),
                            new ProtocolChecker(2, true),
                            Task::toRows);
                    assertThat(run.failure()).isNull();
                    sort.assertFirst(700, run.rows());
                }
            }
        }
    }

    @Test
    void laterKeysBreakTiesWithAnyNumberOfDrivers() {
        RandomSort sort =
                new RandomSort(0b01_11_10_01, 400, Domain.BOOLEAN, Domain.LIST, Domain.VARCHAR, Domain.STRUCT);
        assertPlan(sort.input().orderBy(sort.keys())).satisfies(rows -> sort.assertFirst(400, rows));
    }

    @Test
    void moreEqualRowsThanOneStepTakesAllComeOut() {
        RandomSort sort = new RandomSort(1, 300, Domain.BOOLEAN);
        assertPlan(sort.input().orderBy(sort.keys())).satisfies(rows -> sort.assertFirst(300, rows));
    }

    @Test
    void driversThatRunAheadOfAFullOutputDoNotStopIt() {
        assertPlan(numbers(400).orderBy(asc("n")))
                .withOptions(options -> options.attribute(ExchangeBudget.class, new ExchangeBudget(0)))
                .returnsRowsInOrder(Numbers.rows(0, 400));
    }

    @Test
    void manyPagesSortInBatchesOfTheDefaultSize() {
        RandomSort sort = new RandomSort(2, 40_000, Domain.VARCHAR, Domain.BIGINT);
        try (Engine engine = Engine.create()) {
            CheckedRun run = CheckedRun.of(
                    engine,
                    sort.input().orderBy(sort.keys()).build(),
                    TaskOptions.builder(),
                    new ProtocolChecker(),
                    task -> task.start(3).toRows());
            sort.assertFirst(40_000, run.rows());
        }
    }

    @Test
    void noInputGivesNoRows() {
        assertPlan(numbers(0).orderBy(asc("n"))).returns();
    }

    @Test
    void aReaderThatStopsEarlyEndsTheSort() {
        assertPlan(numbers(400).orderBy(desc("n")).gather().limit(2))
                .withOptions(options -> options.attribute(ExchangeBudget.class, new ExchangeBudget(0)))
                .returnsInOrder(row(399), row(398));
    }

    @Test
    void aFailedSourceFailsTheSort() {
        assertPlan(numbers(50, Numbers.Then.FAIL).orderBy(asc("n"))).fails(INVALID_ARGUMENT, "out of numbers");
    }

    @Test
    void withoutSpillingMoreRowsThanTheMemoryLimitHoldsFailCleanly() {
        assertPlan(Numbers.endless().orderBy(asc("n")))
                .withOptions(options -> options.memoryLimit(1 << 20).spillLimit(0))
                .onLargeInput()
                .fails(MEMORY_LIMIT);
    }

    @Test
    void anOrderNeedsKeysThatExist() {
        assertThatThrownBy(() -> WORDS.orderBy(List.of())).hasMessageStartingWith("INVALID_ARGUMENT");
        assertThatThrownBy(() -> WORDS.orderBy(asc("wrod"))).hasMessageStartingWith("UNKNOWN_COLUMN");
    }
}
