package dev.sluice.dsl;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.call;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.max;
import static dev.sluice.dsl.Expressions.over;
import static dev.sluice.dsl.Expressions.rollup;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.sluice.Engine;
import dev.sluice.expression.Aggregate;
import dev.sluice.expression.Expression;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever plan the builder accepts runs, and it refuses the rest. Every step here keeps the rows 1 and 2 of column k. */
class PlanDepthTest {
    private static final List<String> K = List.of("k");
    private static final String LIMIT = "LIMIT_EXCEEDED: a plan may be 1200 nodes deep, and have 50000 in all";
    private static final MemoryTable TABLE = MemoryTable.ofRows(RowType.of("k", BIGINT), List.of(row(1L), row(2L)));
    private static final PlanBuilder ROWS = scan(TABLE);
    private static final PlanBuilder NONE = values(TABLE.rowType(), List.of());

    @AfterAll
    static void closeTable() {
        TABLE.close();
    }

    static Stream<Named<UnaryOperator<PlanBuilder>>> stepsOfOneNode() {
        return Stream.of(
                named("project", plan -> plan.project(col("k").times(1).as("k"))),
                named("probe side", plan -> plan.join(ROWS, "k", "k")),
                named("build side", plan -> ROWS.join(plan, "k", "k")),
                named("semi join", plan -> plan.join(Join.semi(ROWS).on("k", "k"))),
                named("right semi join", plan -> plan.join(Join.rightSemi(ROWS).on("k", "k"))),
                named("anti join", plan -> plan.join(Join.anti(NONE).onNullAware("k", "k"))),
                named("cross join", plan -> plan.crossJoin(ROWS.select().limit(1))),
                named("distinct", PlanBuilder::distinct),
                named("order by", plan -> plan.orderBy(asc("k"))),
                named("top-N", plan -> plan.topN(5, asc("k"))),
                named("limit", plan -> plan.limit(5)),
                named("gather", PlanBuilder::gather),
                named("repartition", plan -> plan.repartition("k")));
    }

    static Stream<Named<UnaryOperator<PlanBuilder>>> stepsOfSeveralNodes() {
        Aggregate computed = max(col("k").plus(1)).as("most");
        return Stream.of(
                named("filter", plan -> plan.filter(col("k").gt(0)).select("k")),
                named("computed argument", plan -> plan.aggregate(K, computed).select("k")),
                named(
                        "argument that is read",
                        plan -> plan.aggregate(K, computed).filter(col("most").gt(0))),
                named(
                        "distinct aggregates",
                        plan -> plan.aggregate(K, count(col("k")).distinct().as("n"), computed.distinct())),
                named(
                        "grouping sets",
                        plan -> plan.groupingSets(rollup("k"), computed).filter(col("k").isNotNull())),
                named("streaming aggregate", plan -> plan.orderBy(asc("k")).streamingAggregate(K, computed)),
                named(
                        "cast key",
                        plan -> plan.join(
                                Join.semi(ROWS.project(col("k").cast(DOUBLE).as("d")))
                                        .on("k", "d"))),
                named(
                        "full join",
                        plan -> plan.join(Join.full(ROWS.project(col("k").as("b")))
                                        .on("k", "b"))
                                .select("k")),
                named(
                        "merge join",
                        plan -> plan.orderBy(asc("k"))
                                .mergeJoin(Join.semi(ROWS.orderBy(asc("k"))).on("k", "k"))),
                named(
                        "local merge",
                        plan -> plan.repartition().partialOrderBy(asc("k")).localMerge(asc("k"))),
                named(
                        "unnest",
                        plan -> plan.project(call("list", col("k")).as("list"))
                                .unnest("list", "k")
                                .select("k")),
                named(
                        "window",
                        plan -> plan.window(K, List.of(), over(computed).as("w"))
                                .filter(col("w").gt(0))
                                .select("k")),
                named("top-N per group", plan -> plan.topNPerGroup(K, List.of(asc("k")), 1)),
                named("union", plan -> plan.unionAll(ROWS).distinct()),
                named("intersect", plan -> plan.intersect(ROWS)),
                named("intersect all", ROWS::intersectAll),
                named("except", plan -> plan.except(NONE)),
                named("except all", plan -> plan.exceptAll(NONE)));
    }

    static Stream<Named<BinaryOperator<PlanBuilder>>> stepsWithTwoInputs() {
        return Stream.of(
                named("join", (left, right) -> left.join(right, "k", "k")),
                named(
                        "merge join",
                        (left, right) -> left.mergeJoin(Join.semi(right).on("k", "k"))),
                named("union all", PlanBuilder::unionAll),
                named("intersect", PlanBuilder::intersect));
    }

    @ParameterizedTest
    @MethodSource("stepsOfOneNode")
    void moreThanAThousandStepsOfOneNodeRun(UnaryOperator<PlanBuilder> step) {
        List<PlanBuilder> chain = chainToTheLimit(step);

        assertThat(chain).hasSizeGreaterThan(1_190);
        assertKeepsTheRows(chain.get(chain.size() - 1));
    }

    @ParameterizedTest
    @MethodSource("stepsOfSeveralNodes")
    void theLongestChainThatIsAcceptedRuns(UnaryOperator<PlanBuilder> step) {
        List<PlanBuilder> chain = chainToTheLimit(step);

        assertThat(chain).hasSizeGreaterThan(150);
        assertKeepsTheRows(chain.get(chain.size() - 1));
    }

    @Test
    void chainsOfUnionsAndOfFiltersAreFlat() {
        PlanBuilder unions = ROWS;
        PlanBuilder filters = ROWS;
        for (int step = 0; step < 2_000; step++) {
            unions = unions.unionAll(ROWS);
            filters = filters.filter(col("k").times(step).ge(step));
        }

        assertKeepsTheRows(unions.distinct());
        assertKeepsTheRows(filters);
    }

    @ParameterizedTest
    @MethodSource("stepsWithTwoInputs")
    void aPlanThatDoublesAtEachStepIsRefusedLongBeforeItIsHuge(BinaryOperator<PlanBuilder> step) {
        assertThatThrownBy(() -> {
                    PlanBuilder plan = ROWS;
                    for (int doubling = 0; doubling < 40; doubling++) {
                        plan = step.apply(plan, plan);
                    }
                })
                .hasMessageStartingWith(LIMIT);
    }

    @Test
    void aPlanThatWasBuiltKeepsItsDepth() {
        List<PlanBuilder> chain =
                chainToTheLimit(plan -> PlanBuilder.from(plan.build()).gather());

        assertThat(chain).hasSize(1_199);
    }

    /** Each plan from a 1,000-deep expression up to the last that the builder accepts. */
    private static List<PlanBuilder> chainToTheLimit(UnaryOperator<PlanBuilder> step) {
        Expression deep = col("k");
        for (int level = 0; level < 500; level++) {
            deep = deep.plus(1).minus(1);
        }
        List<PlanBuilder> chain = new ArrayList<>(List.of(ROWS.project(deep.as("k"))));
        assertThatThrownBy(() -> {
                    while (chain.size() < 2_000) {
                        chain.add(step.apply(chain.get(chain.size() - 1)));
                    }
                })
                .hasMessageStartingWith(LIMIT);
        return chain;
    }

    /** On a thread with the usual 1 MiB of stack, since the main one may have more. */
    private static void assertKeepsTheRows(PlanBuilder plan) {
        Runnable runs = () -> {
            try (Engine engine = Engine.builder().threads(2).build()) {
                assertKeepsTheRows(engine, plan.build(), Task::toRows);
                assertKeepsTheRows(engine, plan.build(), task -> task.start(2).toRows());
            }
        };
        CompletableFuture.runAsync(runs, job -> new Thread(null, job, "host", 1 << 20).start())
                .join();
    }

    private static void assertKeepsTheRows(Engine engine, PlanNode plan, Function<Task, List<List<Object>>> reader) {
        CheckedRun run = CheckedRun.of(engine, plan, TaskOptions.builder(), new ProtocolChecker(), reader);

        assertThat(run.failure()).isNull();
        assertThat(run.rows()).extracting(row -> row.get(0)).containsExactlyInAnyOrder(1L, 2L);
    }
}
