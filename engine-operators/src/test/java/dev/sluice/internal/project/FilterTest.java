package dev.sluice.internal.project;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.param;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.internal.testing.EveryMode;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FilterTest {
    private static final Expression X = col("x");

    @Test
    void anExcludedRowRaisesNothingInLaterConjunctsOrColumns() {
        Expression share = lit(12).dividedBy(X);
        assertPlan(ProjectTest.column(Type.INTEGER, 0, 3, 12, null)
                        .filter(X.ne(0).and(share.gt(1)))
                        .project(share))
                .returns(row(4));
    }

    @Test
    void boundsOfAnotherTypeKeepTheirMeaningInAScan() {
        List<List<?>> rows = List.of(row(1), row(2), row(3), row((Object) null));
        try (MemoryTable table = MemoryTable.ofRows(RowType.of("x", Type.INTEGER), rows)) {
            PlanBuilder scan = PlanBuilder.scan(table);
            BigDecimal between = new BigDecimal("2.5");
            assertPlan(scan.filter(X.gt(between))).returns(row(3));
            assertPlan(scan.filter(lit(between).gt(X).and(X.gt(1)))).returns(row(2));
            assertPlan(scan.filter(X.eq(between))).returns();
            assertPlan(scan.filter(X.lt(Long.MAX_VALUE).and(X.ge(1.5)))).returns(row(2), row(3));
            assertPlan(scan.filter(X.in(between, 3L, null))).returns(row(3));
            assertPlan(scan.filter(X.isNull()).project(lit("none"))).returns(row("none"));
        }
    }

    @Test
    void parametersAreFoldedAndPushedIntoTheScan() {
        try (MemoryTable table = MemoryTable.ofRows(RowType.of("x", Type.BIGINT), List.of(row(1), row(5), row(9)))) {
            Expression middle = param("middle", Type.INTEGER);
            PlanBuilder plan = PlanBuilder.scan(table).filter(X.between(middle.minus(1), middle.plus(1)));
            EveryMode.of(plan)
                    .withOptions(options -> options.parameter("middle", 4))
                    .eachRun(run -> {
                        assertThat(run.rows()).containsExactly(row(5L));
                        assertThat(run.stats().toString()).contains("filtered on x");
                    });
        }
    }

    @Test
    void stackedFiltersAllReachTheScan() {
        RowType type = RowType.of("x", Type.INTEGER, "y", Type.INTEGER);
        try (MemoryTable table = MemoryTable.ofRows(type, List.of(row(1, 1), row(2, 1), row(2, 2)))) {
            EveryMode.of(PlanBuilder.scan(table).filter(X.gt(1)).filter(col("y").gt(1)))
                    .eachRun(run -> {
                        assertThat(run.rows()).containsExactly(row(2, 2));
                        assertThat(run.stats().toString()).contains("filtered on x, y");
                    });
        }
    }

    @Test
    void theTwoZerosAreEqualAndNaNIsTheLargest() {
        PlanBuilder values = ProjectTest.column(Type.DOUBLE, -0.0, 1.0, Double.NaN);
        assertPlan(values.filter(X.ne(0))).returns(row(1.0), row(Double.NaN));
        assertPlan(values.filter(X.gt(Double.POSITIVE_INFINITY))).returns(row(Double.NaN));
    }

    @Test
    void thousandsOfAlternativesAndAHugeListWork() {
        Expression any = X.eq(0);
        for (int i = 1; i < 5_000; i++) {
            any = any.or(X.eq(2 * i));
        }
        List<Integer> evens = IntStream.range(0, 100_000).mapToObj(i -> 2 * i).toList();
        PlanBuilder values = ProjectTest.column(
                Type.INTEGER, IntStream.range(9_700, 10_000).boxed().toArray());
        List<List<Integer>> expected =
                evens.subList(4_850, 5_000).stream().map(List::of).toList();
        assertPlan(values.filter(any)).onLargeInput().returnsRows(expected);
        assertPlan(values.filter(X.in(evens))).onLargeInput().returnsRows(expected);
    }

    @Test
    void aLabelHoldsNoLiteral() {
        PlanNode plan = ProjectTest.column(Type.VARCHAR)
                .filter(X.eq("secret").or(X.in("a", "b")))
                .build();
        assertThat(plan.label()).isEqualTo("Filter[(x = ?) OR (x IN (?, ?))]");
    }
}
