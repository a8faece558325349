package dev.sluice.internal.join;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.internal.join.ListedTable.multiples;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.EveryMode;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinResourcesTest {
    private static final RowType KEY = RowType.of("k", Type.BIGINT);
    private static final RowType KEY_AND_TEXT = KEY.and("text", Type.VARCHAR);

    @Test
    void aBuildSideWithoutKeysEndsTheJoinBeforeTheProbeIsRead() {
        ListedTable probe = multiples("k", 10, 1);

        assertPlan(probe.scan().join(multiples("k", 0, 1).scan(), "k", "k")).returns();
        EveryMode.of(probe.scan().join(PlanBuilder.values(KEY, List.of(row((Object) null))), "k", "k"))
                .withoutForcedSpills()
                .returnsRows(List.of());
        assertThat(probe.columnsRead).isEmpty();
    }

    @Test
    void aHotKeyGivesEveryPair() {
        PlanBuilder join =
                multiples("k", 3, 0).scan().join(multiples("k", 5_000, 0).scan(), "k", "k");

        assertPlan(join.aggregate(List.of(), count().as("n"))).onLargeInput().returns(row(15_000));
        assertPlan(join.limit(2)).onLargeInput().returns(row(0), row(0));
    }

    @Test
    void oneLongStringThatIsRepeatedKeepsBatchesSmall() {
        List<List<Object>> rows = new ArrayList<>(List.of(row(0, "x".repeat(100_000))));
        LongStream.range(1, 5_000).forEach(key -> rows.add(row(key, "")));
        PlanBuilder texts = PlanBuilder.values(KEY_AND_TEXT, rows);
        PlanBuilder zeros = multiples("k", 500, 0).scan();

        for (PlanBuilder join : List.of(texts.join(zeros, "k", "k"), zeros.join(texts, "k", "k"))) {
            List<Integer> sizes = new ArrayList<>();
            try (Engine engine = Engine.create();
                    Task task = engine.newTask(join.build())) {
                task.forEach(batch -> sizes.add(batch.rowCount()));
            }
            assertThat(sizes).allMatch(size -> size * 100_000 <= 4 << 20);
            assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(500);
        }
    }

    @Test
    void stringsAndNullsAreGatheredFromManyPages() {
        LongFunction<List<Object>> rowFor = key -> row(key, key % 3 == 0 ? null : "t".repeat((int) key % 70));
        PlanBuilder build = new ListedTable(
                        KEY_AND_TEXT,
                        LongStream.range(0, 5_000).mapToObj(rowFor).toList())
                .scan();

        assertPlan(multiples("k", 200, 23).scan().join(build, "k", "k"))
                .onLargeInput()
                .returnsRows(LongStream.range(0, 200)
                        .map(i -> i * 23)
                        .mapToObj(rowFor)
                        .toList());
    }

    @Test
    void aTablePastTheMemoryLimitFailsAQueryThatMayNotSpill() {
        assertPlan(multiples("k", 3, 1)
                        .scan()
                        .join(multiples("k", 20_000, 1L << 30).scan(), "k", "k"))
                .onLargeInput()
                .withOptions(options -> options.memoryLimit(700 << 10).spillLimit(0))
                .fails(ErrorCode.MEMORY_LIMIT, "HashBuild");
    }

    @Test
    void theTableIsFreedBeforeLaterStepsEnd() {
        PlanBuilder join = multiples("k", 3, 1L << 30)
                .scan()
                .join(multiples("k", 20_000, 1L << 30).scan(), "k", "k");
        try (Engine engine = Engine.create();
                Task task = engine.newTask(
                        join.orderBy(asc("k")).build(),
                        TaskOptions.builder().batchRows(2).build());
                Batch first = task.next()) {
            assertThat(first.getLong("k", 0)).isZero();
            assertThat(task.stats().peakBytes()).isGreaterThan(600_000);
            assertThat(engine.memory().usedBytes()).isLessThan(100_000);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 1_000, 1L << 40})
    void anyAllocationMayFailWithoutALeak(long step) {
        PlanBuilder build = new ListedTable(
                        KEY_AND_TEXT,
                        LongStream.range(0, 12)
                                .mapToObj(i -> row(i * step, i == 2 ? null : "t"))
                                .toList())
                .scan();

        assertSurvivesAnyFailedAllocation(
                multiples("k", 6, 2 * step).scan().join(build, "k", "k").build(), 6);
    }

    static void assertSurvivesAnyFailedAllocation(PlanNode plan, int rows) {
        try (Engine engine = Engine.create()) {
            int allowed = 0;
            CheckedRun run = runFailingAfter(allowed, engine, plan);
            while (run.failure() != null) {
                assertThat(run.failure()).hasMessageContaining("injected");
                run = runFailingAfter(++allowed, engine, plan);
            }
            assertThat(allowed).isGreaterThan(10);
            assertThat(run.rows()).hasSize(rows);
        }
    }

    private static CheckedRun runFailingAfter(int allocations, Engine engine, PlanNode plan) {
        AtomicInteger left = new AtomicInteger(allocations);
        ProtocolChecker checker = new ProtocolChecker(2, false) {
            @Override
            public void beforeAllocation() {
                if (left.getAndDecrement() == 0) {
                    throw new SluiceException(ErrorCode.MEMORY_LIMIT, "injected");
                }
            }
        };
        return CheckedRun.of(engine, plan, TaskOptions.builder(), checker, Task::toRows);
    }
}
