package dev.sluice.internal.join;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.internal.join.ListedTable.multiples;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.batch.Column;
import dev.sluice.connector.ColumnFilter;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.testing.EveryMode;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class JoinFilterTest {
    @Test
    void aBitmapLeavesTheProbeTableOnlyRowsThatMatch() {
        ListedTable probe = multiples("k", 100, 1);

        EveryMode.of(probe.scan().join(multiples("k", 3, 40).scan(), "k", "k")).eachRun(run -> {
            assertThat(run.rowsOrThrow()).containsExactlyInAnyOrder(row(0L), row(40L), row(80L));
            assertThat(probe.rowsGiven.getAndSet(0)).isEqualTo(3);
        });
        assertThat(probe.filtersSeen).contains(new ColumnFilter.Range("k", 0L, true, 80L, true));
    }

    @Test
    void aBloomFilterRejectsNearlyAllOtherKeys() {
        ListedTable probe = multiples("k", 2_000, 1L << 30);

        EveryMode.of(probe.scan().join(multiples("k", 100, 20L << 30).scan(), "k", "k"))
                .onLargeInput()
                .eachRun(run -> {
                    assertThat(run.rowsOrThrow()).hasSize(100);
                    assertThat(probe.rowsGiven.getAndSet(0)).isBetween(100L, 150L);
                });
    }

    @Test
    void keysThatFillTheirRangeGiveOnlyTheRange() {
        ListedTable probe = multiples("k", 10, 1);

        assertPlan(probe.scan().join(multiples("k", 2, 1).scan(), "k", "k")).returns(row(0), row(1));
        assertThat(probe.filtersSeen).containsOnly(new ColumnFilter.Range("k", 0L, true, 1L, true));
    }

    @Test
    void aLongChainOfJoinsGivesAScanOnlyTheFiltersOfTheNearest() {
        ListedTable probe = multiples("k", 1, 1);
        PlanBuilder plan = probe.scan();
        for (int keys = 1; keys <= 40; keys++) {
            plan = plan.join(multiples("k", keys, 1).scan(), "k", "k");
        }

        assertPlan(plan).onLargeInput().returns(row(0));
        assertThat(probe.filtersSeen)
                .contains(new ColumnFilter.Range("k", 0L, true, 32L, true))
                .doesNotContain(new ColumnFilter.Range("k", 0L, true, 33L, true));
    }

    @Test
    void aFilterOnAKeyReachesBothSidesOfALowerJoin() {
        ListedTable probe = multiples("p", 50, 1);
        ListedTable lowerBuild = multiples("b", 50, 1);
        PlanBuilder lower = probe.scan().join(lowerBuild.scan(), "p", "b");

        for (String key : List.of("p", "b")) {
            EveryMode.of(lower.join(multiples("u", 2, 30).scan(), key, "u")).eachRun(run -> {
                assertThat(run.rowsOrThrow()).containsExactlyInAnyOrder(row(0L, 0L, 0L), row(30L, 30L, 30L));
                assertThat(lowerBuild.rowsGiven.getAndSet(0)).isEqualTo(2);
                assertThat(probe.rowsGiven.getAndSet(0)).isEqualTo(2);
            });
        }
    }

    @Test
    void aJoinFilterDoesNotCrossALimit() {
        PlanBuilder firstThree = multiples("k", 20, 1).scan().orderBy(asc("k")).limit(3);

        assertPlan(firstThree.join(multiples("k", 10, 2).scan(), "k", "k")).returns(row(0), row(2));
    }

    @Test
    void aFilterThatNoScanTakesIsNotMade() {
        PlanBuilder probe = multiples("k", 20, 1).scan();
        PlanBuilder build = multiples("k", 10, 2).scan();

        EveryMode.of(probe.limit(20).join(build, "k", "k"))
                .onLargeInput()
                .withoutForcedSpills()
                .eachRun(run -> assertThat(JoinSpillTest.count(run.stats(), "filteredKeys"))
                        .isZero());
        EveryMode.of(probe.join(build, "k", "k"))
                .onLargeInput()
                .withoutForcedSpills()
                .eachRun(run -> assertThat(JoinSpillTest.count(run.stats(), "filteredKeys"))
                        .isOne());
    }

    @Test
    void scansReadOnlyKeysAndNeededColumns() {
        ListedTable probe = new ListedTable(RowType.of("p", Type.BIGINT, "x", Type.BIGINT), List.of(row(1, 2)));
        ListedTable build = new ListedTable(
                RowType.of("b", Type.BIGINT, "y", Type.BIGINT, "z", Type.BIGINT), List.of(row(1, 3, 4)));

        assertPlan(probe.scan().join(build.scan(), "p", "b").select("z", "b")).returns(row(4, 1));
        assertThat(probe.columnsRead).containsOnly("p");
        assertThat(build.columnsRead).containsOnly("b", "z");
    }

    @Test
    void aFilterThatOutlivesItsJoinKeepsEveryRowAndRefusesBadArguments() {
        ListedTable probe = multiples("k", 10, 1);
        try (Engine engine = Engine.create()) {
            try (Task task = engine.newTask(
                    probe.scan().join(multiples("k", 2, 5).scan(), "k", "k").build())) {
                assertThat(task.toRows()).hasSize(2);
            }
            ColumnFilter.Membership filter = (ColumnFilter.Membership) probe.filtersSeen.get(1);
            try (Column numbers = Column.of(engine.memory(), Type.BIGINT, List.of(1L, 5L));
                    Column strings = Column.of(engine.memory(), Type.VARCHAR, List.of("a"))) {
                assertThat(filter.keep(numbers, new int[] {0, 1}, 2)).isEqualTo(2);
                assertThatThrownBy(() -> filter.keep(numbers, new int[] {2}, 1))
                        .hasMessageContaining("INVALID_ARGUMENT");
                assertThatThrownBy(() -> filter.keep(numbers, new int[] {0}, 2))
                        .hasMessageContaining("INVALID_ARGUMENT");
                assertThatThrownBy(() -> filter.keep(strings, new int[] {0}, 1)).hasMessageContaining("TYPE_MISMATCH");
            }
        }
    }
}
