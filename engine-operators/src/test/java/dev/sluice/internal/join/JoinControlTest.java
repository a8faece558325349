package dev.sluice.internal.join;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.internal.join.ListedTable.multiples;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.join.match.JoinKey;
import dev.sluice.internal.join.match.JoinType;
import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.plan.PlanFragment;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinControlTest {
    private final CallerScheduler scheduler = new CallerScheduler();
    private final ProtocolChecker checker = new ProtocolChecker(1, false) {
        @Override
        public CallerScheduler scheduler() {
            return scheduler;
        }
    };

    /** The probe side is one batch, so the join is stopped in the middle of that batch's pairs or not at all. */
    @ParameterizedTest
    @EnumSource(names = {"INNER", "FULL", "ANTI", "RIGHT_SEMI"})
    void aHotKeyWhosePairsAreAllRejectedStopsOnCancel(JoinType type) {
        PlanBuilder probe = PlanBuilder.values(RowType.of("p", Type.BIGINT), Collections.nCopies(4_000, row(0)));
        PlanBuilder build = PlanBuilder.values(RowType.of("b", Type.BIGINT), Collections.nCopies(20_000, row(0)));
        Join keyless = JoinCase.of(type, build).where(col("p").ne(col("b")));
        List<PlanBuilder> plans = new ArrayList<>(List.of(probe.join(keyless), probe.join(keyless.on("p", "b"))));
        if (type.givesProbeColumns()) {
            plans.add(probe.mergeJoin(keyless.on("p", "b")));
        }
        for (PlanBuilder plan : plans) {
            try (Engine engine = Engine.create();
                    Task task = engine.newTask(
                            plan.aggregate(List.of(), count().as("n")).build(),
                            TaskOptions.builder()
                                    .attribute(TaskHooks.class, checker)
                                    .build())) {
                task.start(1);
                while (probedRows(task) == 0) {
                    assertThat(scheduler.step()).isTrue();
                }
                for (int step = 0; step < 5; step++) {
                    assertThat(scheduler.step()).isTrue();
                }
                assertThat(task.state()).isEqualTo(TaskState.RUNNING);

                task.cancel();
                scheduler.step();

                assertThat(task.state()).isEqualTo(TaskState.CANCELED);
                assertThat(engine.memory().usedBytes()).isZero();
            }
        }
        assertThat(checker.violations()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"RIGHT", "FULL", "RIGHT_SEMI", "RIGHT_ANTI"})
    void splitGroupsCannotShareABuildSideWhoseRowsAreGiven(JoinType type) {
        PlanBuilder plan = PlanBuilder.scan(multiples("p", 0, 1), "facts")
                .join(JoinCase.of(type, multiples("b", 3, 1).scan()).on("p", "b"));

        assertThatThrownBy(() -> runInTwoGroups(plan, Set.of("facts")))
                .hasMessageContainingAll("INVALID_PLAN", "a " + type + " join");
    }

    @Test
    void splitGroupsShareTheBuildSideOfALeftJoinButNotOfAMergeJoin() {
        PlanBuilder facts = PlanBuilder.scan(multiples("p", 0, 1), "facts");
        Join join = Join.left(multiples("b", 1, 1).scan()).on("p", "b");

        assertThat(runInTwoGroups(facts.join(join), Set.of("facts")))
                .containsExactlyInAnyOrder(row(0L, 0L), row(1L, null));
        assertThatThrownBy(() -> runInTwoGroups(facts.mergeJoin(join), Set.of("facts")))
                .hasMessageContainingAll("INVALID_PLAN", "merge join");
    }

    @Test
    void eachGroupGivesItsOwnUnmatchedBuildRows() {
        PlanBuilder facts = PlanBuilder.scan(multiples("p", 0, 1), "facts");
        PlanBuilder doubled = PlanBuilder.scan(multiples("n", 0, 1), "keys")
                .project(col("n").times(2).as("b"));
        Join join = Join.right(doubled).on("p", "b");

        for (PlanBuilder plan : List.of(facts.join(join), facts.mergeJoin(join))) {
            assertThat(runInTwoGroups(plan, Set.of("facts", "keys")))
                    .containsExactlyInAnyOrder(row(0L, 0L), row(null, 2L));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"FULL", "MARK"})
    void anyAllocationMayFailWithoutALeak(JoinType type) {
        JoinKey.Nulls nulls = type == JoinType.MARK ? JoinKey.Nulls.UNKNOWN : JoinKey.Nulls.EQUAL;
        JoinCase hashed =
                new JoinCase(type, List.of(new JoinCase.KeyColumn(1, nulls)), true, new Random(1)).cutTo(9, 9);
        JoinCase merged = new JoinCase(
                        type, List.of(new JoinCase.KeyColumn(1, JoinKey.Nulls.EQUAL)), true, new Random(2))
                .cutTo(9, 9);

        JoinResourcesTest.assertSurvivesAnyFailedAllocation(
                hashed.hashJoin().build(), hashed.expected().size());
        JoinResourcesTest.assertSurvivesAnyFailedAllocation(
                merged.mergeJoin().build(), merged.expected().size());
    }

    /** Each input gets its group's number as its one row. */
    private static List<List<Object>> runInTwoGroups(PlanBuilder plan, Set<String> inputs) {
        try (Engine engine = Engine.create();
                Task task = engine.newTask(PlanFragment.grouped(plan.build(), inputs, 2, 2))) {
            for (String input : inputs) {
                task.addSplit(input, 0, new ListedTable.Part(List.of(row(0))));
                task.addSplit(input, 1, new ListedTable.Part(List.of(row(1))));
                task.noMoreSplits(input);
            }
            return task.start(2).toRows();
        }
    }

    private static long probedRows(Task task) {
        return task.stats().nodes().stream()
                .flatMap(node -> node.operators().stream())
                .filter(operator -> operator.name().matches(".*Probe|MergeJoin"))
                .mapToLong(operator -> operator.inputRows())
                .sum();
    }
}
