package dev.sluice.runtime;

import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.when;
import static dev.sluice.internal.exchange.Numbers.endless;
import static dev.sluice.internal.exchange.Numbers.numbers;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.batch.Column;
import dev.sluice.connector.Table;
import dev.sluice.connector.TableSnapshot;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.expression.Expression;
import dev.sluice.expression.ScalarFunction;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.memory.MemoryPool;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What cannot spill (queues, and the batches in flight) stays a small part of the limit, whatever the data. */
class BoundedMemoryTest {
    private static final long LIMIT = 4 << 20;
    private static final RowType TEXT = RowType.of("s", Type.VARCHAR);

    private final Engine engine = Engine.builder().memoryLimit(LIMIT).build();
    private final CallerScheduler scheduler = new CallerScheduler();

    @AfterEach
    void close() {
        engine.close();
    }

    @Test
    void theQueuesOfAPlanWithManyExchangesShareOnePartOfTheLimit() {
        PlanBuilder plan = endless();
        for (int i = 0; i < 20; i++) {
            plan = plan.repartition("n");
        }
        try (Task task = stepped(plan, 100)) {
            task.start(2);
            runUntilIdle();

            assertThat(task.state()).isEqualTo(TaskState.RUNNING);
            assertThat(task.stats().peakBytes()).isBetween(LIMIT / 16, LIMIT / 4);
        }
    }

    @Test
    void queuesStopFillingWhenMemoryIsShortAndStillFlow() {
        try (Buffer others = Pool.of(engine.memory()).allocate(LIMIT * 7 / 8);
                Buffer more = Pool.of(engine.memory()).allocate(LIMIT / 16);
                Task task = stepped(numbers(200_000).repartition("n").gather(), 100)) {
            Results results = task.start(2);
            runUntilIdle();

            assertThat(task.stats().peakBytes()).isLessThan((LIMIT - others.capacity() - more.capacity()) / 2);
            assertThat(results.toRows()).hasSize(200_000);
        }
    }

    @Test
    void aRowThatKeepsALargeDictionaryAliveCountsForMoreThanItself() {
        PlanBuilder plan = scan(
                (memory, number) -> dictionary(memory, Collections.nCopies(100, "x".repeat(1_000)), new int[] {0}));
        try (Task task = stepped(plan.gather(), 100)) {
            task.start(1);
            runUntilIdle();

            assertThat(task.state()).isEqualTo(TaskState.RUNNING);
            assertThat(task.stats().peakBytes()).isLessThan(LIMIT / 3);
        }
    }

    @Test
    void anExpressionThatMakesLongValuesGetsFewerRows() {
        Expression times = when(col("n").lt(3_000), 1).otherwise(20_000);

        assertThat(lengthsOf(numbers(4_000).project(call("repeat", "a", times).as("s"))))
                .isEqualTo(3_000 + 1_000 * 20_000);
        assertPlan(numbers(4_000)
                        .filter(call("length", call("repeat", "a", times)).gt(1))
                        .filter(col("n").lt(3_002)))
                .withOptions(options -> options.memoryLimit(LIMIT))
                .onLargeInput()
                .returns(row(3_000), row(3_001));
    }

    @Test
    void soDoesAUsersFunction() {
        ScalarFunction page = ScalarFunction.of("page", Type.BIGINT, Type.VARCHAR, (Long n) -> "p".repeat(10_000));

        assertThat(lengthsOf(numbers(2_000).project(page.call(col("n")).as("s"))))
                .isEqualTo(2_000 * 10_000);
    }

    @Test
    void aRowLargerThanABatchIsMadeIfItFitsTheLimit() {
        PlanBuilder megabytes = numbers(3)
                .project(call("length", call("repeat", "a", col("n").times(1 << 20)))
                        .as("length"));

        assertPlan(megabytes).returns(row(0), row(1 << 20), row(2 << 20));
        assertPlan(megabytes.filter(col("length").gt(2 << 20)))
                .withOptions(options -> options.memoryLimit(1 << 20))
                .fails(ErrorCode.MEMORY_LIMIT, "Project");
        try (Task task = engine.newTask(megabytes.build())) {
            assertThat(task.toRows()).hasSize(3);
        }
    }

    @Test
    void aLongConstantIsPassedOnInBatchesThatCanBeCopied() {
        assertThat(lengthsOf(numbers(2_000).project(lit("c".repeat(10_000)).as("s"))))
                .isEqualTo(2_000 * 10_000);
    }

    @Test
    void longResultsForADictionaryAreNotKeptForEver() {
        List<String> entries =
                IntStream.range(0, 2_000).mapToObj("%04d"::formatted).toList();
        int[] codes = IntStream.range(0, 2_000).toArray();
        PlanBuilder plan = scan((memory, number) -> number == 0 ? dictionary(memory, entries, codes) : null);

        assertThat(lengthsOf(plan.project(call("repeat", col("s"), 2_500).as("s"))))
                .isEqualTo(2_000 * 10_000);
    }

    @Test
    void unnestingRepeatsOneLongRowAmongShortOnesAFewAtATime() {
        List<List<?>> rows = new ArrayList<>(Collections.nCopies(2_000, row("", List.of())));
        rows.add(row("w".repeat(20_000), Collections.nCopies(1_000, 1)));
        PlanBuilder plan = PlanBuilder.values(TEXT.and("list", Type.list(Type.INTEGER)), rows);

        assertThat(lengthsOf(plan.unnest("list", "element").select("s"))).isEqualTo(1_000 * 20_000);
    }

    /** The total length of column "s", which must come in batches that are small when flat. */
    private long lengthsOf(PlanBuilder plan) {
        long[] total = {0};
        try (Task task = engine.newTask(plan.build())) {
            task.forEach(batch -> {
                long bytes = 0;
                for (int row = 0; row < batch.rowCount(); row++) {
                    bytes += batch.getString("s", row).length();
                }
                assertThat(bytes).isLessThan(LIMIT / 8);
                total[0] += bytes;
            });
            assertThat(task.stats().peakBytes()).isLessThan(LIMIT / 2);
        }
        return total[0];
    }

    private Task stepped(PlanBuilder plan, int batchRows) {
        TaskHooks hooks = new TaskHooks() {
            @Override
            public CallerScheduler scheduler() {
                return scheduler;
            }
        };
        return engine.newTask(
                plan.build(),
                TaskOptions.builder()
                        .batchRows(batchRows)
                        .attribute(TaskHooks.class, hooks)
                        .build());
    }

    private void runUntilIdle() {
        boolean ran;
        do {
            ran = scheduler.step();
        } while (ran);
    }

    private static Batch dictionary(MemoryPool memory, List<String> entries, int[] codes) {
        try (Column values = Column.of(memory, Type.VARCHAR, entries)) {
            return Batch.of(TEXT, codes.length, List.of(Column.dictionary(memory, values, codes, null, codes.length)));
        }
    }

    private static PlanBuilder scan(BiFunction<MemoryPool, Integer, Batch> batches) {
        return PlanBuilder.scan(new Table() {
            @Override
            public RowType rowType() {
                return TEXT;
            }

            @Override
            public TableSnapshot snapshot() {
                int[] next = {0};
                return (split, scan) -> () -> batches.apply(scan.memory(), next[0]++);
            }
        });
    }
}
