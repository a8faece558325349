package dev.sluice.internal.join;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.param;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.internal.join.ListedTable.multiples;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.join.match.JoinType;
import dev.sluice.internal.operator.BlockOperator;
import dev.sluice.internal.testing.EveryMode;
import dev.sluice.internal.vector.Block;
import dev.sluice.plan.Pipeline;
import dev.sluice.plan.PipelineBuilder;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinRulesTest {
    private final PlanBuilder keyAndValue =
            PlanBuilder.values(RowType.of("k", Type.BIGINT, "v", Type.BIGINT), List.of(row(1, 10), row(2, 20)));
    private final PlanBuilder others = keyAndValue.project(col("k").plus(1).as("k"), col("k").as("v"));

    @Test
    void aSideThatIsNotGivenMayShareNames() {
        assertPlan(keyAndValue.join(Join.semi(others).on("k", "k"))).returns(row(2, 20));
        assertPlan(keyAndValue.join(Join.rightAnti(others).on("k", "k"))).returns(row(3, 2));
        assertPlan(keyAndValue
                        .join(Join.mark(others, "in").onNullAware("k", "v"))
                        .select("in"))
                .returns(row(true), row(true));
    }

    @Test
    void aNameThatCouldMeanEitherSideIsRefused() {
        assertThatThrownBy(() -> keyAndValue.join(Join.semi(others).on("k", "k").where(col("v").gt(0))))
                .hasMessageContainingAll("DUPLICATE_COLUMN", "condition", "\"v\"");
        assertThatThrownBy(() -> keyAndValue.join(Join.full(others.select("k")).on("k", "k")))
                .hasMessageContainingAll("DUPLICATE_COLUMN", "full", "\"k\"");
        assertThatThrownBy(() -> keyAndValue.join(Join.mark(others, "v"))).hasMessageContaining("DUPLICATE_COLUMN");
    }

    @Test
    void onlyAntiAndMarkJoinsTakeANullAwareKeyAndOnlyOne() {
        assertThatThrownBy(() -> Join.left(others).onNullAware("k", "k")).hasMessageContaining("INVALID_ARGUMENT");
        assertThatThrownBy(() -> Join.anti(others).onNullAware("k", "k").onNullAware("v", "v"))
                .hasMessageContaining("INVALID_ARGUMENT");
    }

    @Test
    void aResidualMayHaveParametersAndNoColumns() {
        Join join = Join.left(others.project(col("k"), col("v").as("w"))).on("k", "k");

        assertPlan(keyAndValue.join(join.where(col("w").lt(param("most", Type.BIGINT)))))
                .withOptions(options -> options.parameter("most", 2L))
                .returns(row(1, 10, null), row(2, 20, 1));
        assertPlan(keyAndValue.join(join.where(lit(false)))).returns(row(1, 10, null), row(2, 20, null));
    }

    @Test
    void aSemiJoinStopsAtTheFirstMatch() {
        // Every row but the middle one matches, so the search does not get that far from either end.
        PlanBuilder build = PlanBuilder.values(
                RowType.of("b", Type.BIGINT),
                LongStream.rangeClosed(-9, 9).mapToObj(b -> row(b)).toList());

        EveryMode.of(keyAndValue.join(
                        Join.semi(build).where(col("v").modulo(col("b")).lt(100))))
                .withoutForcedSpills()
                .returnsRows(List.of(row(1, 10), row(2, 20)));
    }

    @Test
    void aCrossJoinOfNoColumnsStillCountsItsRows() {
        assertPlan(keyAndValue.crossJoin(multiples("b", 5_000, 1).scan()).aggregate(List.of(), count().as("n")))
                .onLargeInput()
                .returns(row(10_000));
    }

    @ParameterizedTest
    @EnumSource(names = {"SEMI", "RIGHT", "RIGHT_SEMI", "RIGHT_ANTI"})
    void aJoinThatDropsUnmatchedProbeRowsFiltersItsProbeScan(JoinType type) {
        ListedTable probe = multiples("p", 100, 1);

        EveryMode.of(probe.scan()
                        .join(JoinCase.of(type, multiples("b", 3, 60).scan()).on("p", "b")))
                .onLargeInput()
                .eachRun(run -> assertThat(probe.rowsGiven.getAndSet(0)).isEqualTo(2));
    }

    @ParameterizedTest
    @EnumSource(JoinType.class)
    void aFilterFromAboveChangesNoRowThatItLetsThrough(JoinType type) {
        PlanBuilder lower = multiples("p", 12, 2)
                .scan()
                .join(JoinCase.of(type, multiples("b", 8, 3).scan()).on("p", "b"));
        for (String column : List.of("p", "b")) {
            if (lower.outputType().contains(column)) {
                Join upper = Join.semi(multiples("u", 13, 1).scan().filter(col("u").ne(6)))
                        .on(column, "u");
                List<List<Object>> unfiltered;
                try (Engine engine = Engine.create();
                        Task task = engine.newTask(lower.limit(100).join(upper).build())) {
                    unfiltered = task.toRows();
                }
                assertThat(unfiltered).isNotEmpty();
                assertPlan(lower.join(upper)).onLargeInput().returnsRows(unfiltered);
            }
        }
    }

    @Test
    void aFilterFromAboveReachesOnlyThePreservedSideOfAnOuterJoin() {
        ListedTable probe = multiples("p", 10, 1);
        ListedTable build = multiples("b", 10, 1);
        PlanBuilder left = probe.scan().join(Join.left(build.scan()).on("p", "b"));

        assertPlan(left.join(multiples("u", 1, 1).scan(), "b", "u"))
                .onLargeInput()
                .returns(row(0, 0, 0));
        assertThat(probe.filtersSeen).isEmpty();
        assertPlan(left.join(multiples("u", 1, 1).scan(), "p", "u"))
                .onLargeInput()
                .returns(row(0, 0, 0));
        assertThat(probe.filtersSeen).isNotEmpty();
        assertThat(build.filtersSeen).isEmpty();
    }

    @Test
    void buildRowsOfManyPagesAreGivenOnce() {
        PlanBuilder join = multiples("p", 5_000, 3)
                .scan()
                .join(Join.full(multiples("b", 9_000, 1).scan()).on("p", "b"));

        assertPlan(join.aggregate(
                        List.of(),
                        count().as("n"),
                        count(col("p")).as("p"),
                        sum(col("b")).as("b")))
                .onLargeInput()
                .returns(row(11_000, 5_000, 8_999L * 9_000 / 2));
    }

    @Test
    void aLimitNeitherHangsARightJoinNorMakesMatchedRowsUnmatched() {
        PlanBuilder join = multiples("p", 60, 1)
                .scan()
                .join(Join.right(multiples("b", 60, 1).scan()).on("p", "b"));

        assertPlan(join.limit(5))
                .satisfies(rows ->
                        assertThat(rows).hasSize(5).allMatch(row -> row.get(1).equals(row.get(0))));
        assertPlan(join.then(FirstDriverLeavesEarly::new))
                .satisfies(rows -> assertThat(rows).allMatch(row -> row.get(1).equals(row.get(0))));
    }

    /** Its first driver finishes at its first batch, as a driver that has reached a limit does. The others go on. */
    private record FirstDriverLeavesEarly(PlanNode source) implements PlanNode {
        @Override
        public RowType outputType() {
            return source.outputType();
        }

        @Override
        public List<PlanNode> sources() {
            return List.of(source);
        }

        @Override
        public String label() {
            return "FirstDriverLeavesEarly";
        }

        @Override
        public Pipeline addTo(PipelineBuilder builder) {
            return builder.compile(source).add(label(), driver -> new BlockOperator(driver) {
                @Override
                protected Block nextOutput() {
                    return input() == null ? null : takeInput();
                }

                @Override
                public boolean isFinished() {
                    return inputEnded() || (context.driverIndex() == 0 && input() != null);
                }

                @Override
                protected void release() {}
            });
        }
    }
}
