package dev.sluice.semantics;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.avg;
import static dev.sluice.dsl.Expressions.coalesce;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.min;
import static dev.sluice.dsl.Expressions.rollup;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.dsl.PlanBuilder.values;
import static dev.sluice.error.ErrorCode.NUMERIC_OVERFLOW;
import static dev.sluice.semantics.Inputs.column;
import static dev.sluice.semantics.Inputs.counted;
import static dev.sluice.semantics.Inputs.integers;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.VARCHAR;

import dev.sluice.dsl.Join;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** What aggregates mean for large values and for no rows. */
class AggregateSemanticsTest {
    private static final PlanBuilder NOTHING = integers("d", 0, 4).filter(col("d").gt(9));

    @Test
    @DisplayName("a decimal sum never wraps")
    void aDecimalSumNeverWraps() {
        BigDecimal huge = new BigDecimal("9e37").setScale(0);

        assertPlan(column("x", Type.decimal(38, 0), huge, huge, huge, huge).aggregate(List.of(), sum(col("x"))))
                .fails(NUMERIC_OVERFLOW);
    }

    @Test
    @DisplayName("the sum of INTEGERs is wider than INTEGER")
    void theSumOfIntegersIsWiderThanInteger() {
        assertPlan(integers("x", Integer.MAX_VALUE, Integer.MAX_VALUE).aggregate(List.of(), sum(col("x"))))
                .returns(row(4_294_967_294L));
    }

    @Test
    @DisplayName("the average of integers is not an integer")
    void theAverageOfIntegersIsNotAnInteger() {
        assertPlan(integers("x", 1, 2).aggregate(List.of(), avg(col("x")))).returns(row(1.5));
    }

    @Test
    @DisplayName("a global aggregate of nothing is one row")
    void aGlobalAggregateOfNothingIsOneRow() {
        assertPlan(NOTHING.aggregate(List.of(), count(), sum(col("d")), min(col("d"))))
                .returns(row(0, null, null));
    }

    @Test
    @DisplayName("a grouped aggregate of nothing is no row")
    void aGroupedAggregateOfNothingIsNoRow() {
        assertPlan(NOTHING.aggregate(List.of("d"), count())).returns();
    }

    @Test
    @DisplayName("ROLLUP of nothing keeps its total")
    void rollupOfNothingKeepsItsTotal() {
        assertPlan(NOTHING.groupingSets(rollup("d"), count())).returns(row(null, 0));
    }

    @Test
    @DisplayName("a correlated count of nothing is zero")
    void aCorrelatedCountOfNothingIsZero() {
        PlanBuilder counts = integers("y", 4).aggregate(List.of("y"), count().as("n"));
        PlanBuilder joined = integers("d", 0, 4).join(Join.left(counts).on("d", "y"));

        assertPlan(joined.project(col("d"), coalesce(col("n"), 0)).orderBy(asc("d")))
                .returnsInOrder(row(0, 0), row(4, 1));
    }

    @Test
    @DisplayName("two string keys do not run together")
    void twoStringKeysDoNotRunTogether() {
        PlanBuilder strings = values(RowType.of("a", VARCHAR, "b", VARCHAR), List.of(row("ab", "c"), row("a", "bc")));

        assertPlan(counted(strings.distinct())).returns(row(2));
    }
}
