package dev.sluice.internal.join;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.internal.join.ListedTable.multiples;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.batch.Batch;
import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.join.JoinSpillTest.Spilling;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.internal.testing.RowComparison;
import dev.sluice.plan.PlanFragment;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins under real limits, and what spilling means for the steps around a join. */
class LargeJoinTest {
    private static final long LIMIT = 512 << 10;
    private static final long ROWS = 60_000;

    private final Engine engine = Engine.create();

    @AfterEach
    void closeEngine() {
        engine.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void partitionsThatAreTooLargeAreSplitAgain(int drivers) {
        PlanBuilder build = numbers("n", 2 * ROWS).project(col("n").times(3).as("b"));
        PlanBuilder join = numbers("p", ROWS).join(Join.full(build).on("p", "b"));

        CheckedRun run = underLimit(
                join.aggregate(
                        List.of(),
                        count().as("n"),
                        count(col("p")).as("p"),
                        count(col("b")).as("b")),
                drivers);

        assertGives(run, row(3 * ROWS - ROWS / 3, ROWS, 2 * ROWS));
        assertThat(JoinSpillTest.count(run.stats(), "spillSplits")).isPositive();
    }

    /** The first probe row matches only the last build row, and the second only the first. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aSingleKeyLargerThanTheLimitIsJoinedInChunks(int drivers) {
        PlanBuilder build = numbers("b", ROWS).project(col("b").times(0).as("k"), col("b"));
        PlanBuilder probe = PlanBuilder.values(
                RowType.of("j", Type.BIGINT).and("p", Type.BIGINT), List.of(row(0, ROWS - 1), row(0, 0), row(0, -1)));
        Function<Join, PlanBuilder> joined =
                join -> probe.join(join.on("j", "k").where(col("p").eq(col("b"))));

        CheckedRun left = underLimit(joined.apply(Join.left(build)).select("p", "b"), drivers);

        assertGives(left, row(ROWS - 1, ROWS - 1), row(0, 0), row(-1, null));
        assertThat(JoinSpillTest.count(left.stats(), "spillTables")).isGreaterThan(5);
        assertGives(underLimit(joined.apply(Join.anti(build)).select("p"), drivers), row(-1));
        assertGives(underLimit(counted(joined.apply(Join.rightAnti(build))), drivers), row(ROWS - 2));
    }

    @Test
    void notInSeesANullOrAnyRowInEveryPartition() {
        RowType type = RowType.of("p", Type.BIGINT);
        PlanBuilder probe = PlanBuilder.values(type, List.of(row(7), row(-1), row(-2), row((Object) null)));
        PlanBuilder build = numbers("b", ROWS);
        PlanBuilder withNull = build.unionAll(PlanBuilder.values(type, List.of(row((Object) null))));

        CheckedRun run = underLimit(probe.join(Join.mark(withNull, "in").onNullAware("p", "b")), 2);

        assertGives(run, row(7, true), row(-1, null), row(-2, null), row(null, null));
        assertThat(JoinSpillTest.count(run.stats(), "spillTables")).isPositive();
        assertGives(underLimit(probe.join(Join.anti(build).onNullAware("p", "b")), 2), row(-1), row(-2));
    }

    @Test
    void aLimitEndsASpilledJoinEarly() {
        PlanBuilder join = numbers("p", ROWS).join(Join.full(numbers("b", ROWS)).on("p", "b"));

        CheckedRun run = underLimit(join.limit(10), 2);

        assertThat(run.rows()).hasSize(10).allMatch(row -> row.get(0).equals(row.get(1)));
        assertThat(JoinSpillTest.count(run.stats(), "spillTables")).isBetween(1L, 15L);
    }

    @Test
    void aProbeSideMayEndBeforeItsSpilledBuildSideHasBegun() {
        PlanBuilder build = numbers("b", ROWS);
        PlanBuilder none = multiples("p", 0, 1).scan();

        assertGives(underLimit(counted(none.join(Join.right(build).on("p", "b"))), 2), row(ROWS));
        assertGives(underLimit(numbers("p", ROWS).join(build, "p", "b").limit(0), 2));
    }

    @Test
    void aFinishedTableSpillsWhileItsProbeWaitsForAnotherJoin() {
        PlanBuilder joins = numbers("p", 20_000)
                .join(numbers("b", 8_000), "p", "b")
                .join(numbers("c", 8_000), "p", "c")
                .join(numbers("d", 8_000), "p", "d")
                .join(numbers("e", 8_000), "p", "e");

        CheckedRun run = underLimit(
                joins.aggregate(
                        List.of(),
                        sum(col("p").minus(col("e")).plus(1).cast(Type.INTEGER)).as("n")),
                1);

        assertGives(run, row(8_000));
        assertThat(JoinSpillTest.count(run.stats(), "spillTables")).isPositive();
    }

    @Test
    void aJoinThatWaitsForASlowReaderSpillsForAnotherQuery() {
        PlanBuilder build = numbers("b", 100_000).project(col("b").modulo(10).as("k"), col("b"));
        PlanNode plan = multiples("p", 10, 1).scan().join(build, "p", "k").build();
        PlanNode other = counted(numbers("p", 1_000).join(numbers("b", 100_000), "p", "b"))
                .build();
        try (Engine small = Engine.builder().memoryLimit(6 << 20).build();
                Task slow = small.newTask(plan)) {
            long rows;
            try (Batch first = slow.next()) {
                rows = first.rowCount();
            }
            try (Task hungry = small.newTask(other)) {
                assertThat(hungry.toRows()).containsExactly(row(1_000L));
            }

            assertThat(rows + slow.toRows().size()).isEqualTo(100_000);
            assertThat(JoinSpillTest.count(slow.stats(), "spillTables")).isPositive();
        }
    }

    @Test
    void aSpilledBuildSideStillFiltersTheProbeSide() {
        ListedTable probe = multiples("p", 100, 1);
        PlanBuilder join = probe.scan().join(multiples("b", 5, 7).scan(), "p", "b");

        CheckedRun run = forced(counted(join), 2);

        assertGives(run, row(5));
        assertThat(JoinSpillTest.count(run.stats(), "spillTables")).isPositive();
        assertThat(probe.rowsGiven).hasValue(5);
    }

    @Test
    void aJoinWhoseOrderMattersDoesNotSpill() {
        PlanBuilder keys = multiples("b", 40, 1).scan();
        PlanBuilder ascending = multiples("p", 40, 1).scan();
        PlanBuilder sorted = ascending.orderBy(asc("p")).join(keys, "p", "b");
        PlanBuilder listed = ascending.join(keys, "p", "b");

        for (PlanBuilder plan : List.of(
                sorted,
                counted(sorted.limit(40)),
                listed.localMerge(asc("p")),
                listed.streamingAggregate(List.of("p"), count().as("n")),
                listed.mergeJoin(Join.semi(multiples("m", 40, 1).scan()).on("p", "m")))) {
            CheckedRun run = forced(plan, 1);
            assertThat(run.failure()).isNull();
            assertThat(JoinSpillTest.count(run.stats(), "spillTables")).isZero();
        }
        for (PlanBuilder plan :
                List.of(counted(sorted), listed.orderBy(asc("p")).localMerge(asc("p")))) {
            assertThat(JoinSpillTest.count(forced(plan, 1).stats(), "spillTables"))
                    .isPositive();
        }
    }

    @Test
    void splitGroupsShareABuildSideThatSpillsAtAnyMoment() {
        PlanBuilder join = PlanBuilder.scan(multiples("p", 0, 1), "facts")
                .join(Join.left(multiples("b", 4, 0).scan()).on("p", "b"));
        PlanFragment fragment =
                PlanFragment.grouped(join.aggregate(List.of(), count().as("n")).build(), Set.of("facts"), 3, 2);
        Spilling checker;
        long moment = 0;
        do {
            long chosen = ++moment;
            checker = new Spilling(2, chance -> chance == chosen);
            TaskOptions options = TaskOptions.builder()
                    .batchRows(2)
                    .attribute(TaskHooks.class, checker)
                    .build();
            try (Task task = engine.newTask(fragment, options)) {
                for (int group = 0; group < 3; group++) {
                    task.addSplit("facts", group, new ListedTable.Part(List.of(row(0), row(1), row(0))));
                }
                task.noMoreSplits("facts");
                assertThat(task.toRows()).containsExactly(row(9L), row(9L), row(9L));
            }
            assertThat(checker.violations()).isEmpty();
            assertThat(engine.memory().usedBytes()).isZero();
        } while (checker.chances.get() >= moment);
        assertThat(moment).isGreaterThan(20);
    }

    @Test
    void aMergeJoinSaysWhenOneKeyHasTooManyRows() {
        PlanBuilder zeros = numbers("n", 2 * ROWS).project(col("n").times(0).as("b"));

        CheckedRun run = underLimit(
                multiples("p", 1, 1).scan().mergeJoin(Join.semi(zeros).on("p", "b")), 1);

        assertThat(run.failure()).hasMessageContainingAll("MEMORY_LIMIT", "all the build rows of one key");
    }

    /** The numbers from 0, in thousands. */
    private static PlanBuilder numbers(String column, long count) {
        return multiples("high", (int) (count / 1_000), 1_000)
                .scan()
                .crossJoin(multiples("low", 1_000, 1).scan())
                .project(col("high").plus(col("low")).as(column));
    }

    private static PlanBuilder counted(PlanBuilder plan) {
        return plan.aggregate(List.of(), count().as("n"));
    }

    private CheckedRun underLimit(PlanBuilder plan, int drivers) {
        return CheckedRun.of(
                engine,
                plan.build(),
                TaskOptions.builder().memoryLimit(LIMIT).batchRows(256),
                new ProtocolChecker(),
                task -> task.start(drivers).toRows());
    }

    private CheckedRun forced(PlanBuilder plan, int drivers) {
        return CheckedRun.of(
                engine, plan.build(), TaskOptions.builder(), new Spilling(drivers, chance -> true), Task::toRows);
    }

    private static void assertGives(CheckedRun run, List<?>... rows) {
        if (run.failure() != null) {
            throw run.failure();
        }
        assertThat(RowComparison.difference(List.of(rows), run.rows(), false)).isEmpty();
    }
}
