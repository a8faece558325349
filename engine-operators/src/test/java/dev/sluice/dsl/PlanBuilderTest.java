package dev.sluice.dsl;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static dev.sluice.type.Type.BIGINT;
import static dev.sluice.type.Type.INTEGER;
import static dev.sluice.type.Type.VARCHAR;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.type.RowType;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanBuilderTest {
    private final PlanBuilder sales = PlanBuilder.values(
            RowType.of("region", VARCHAR, "qty", INTEGER, "price", BIGINT),
            List.of(row("east", 11, 30), row("west", 20, 50), row("west", 30, 20), row("east", 5, 99)));

    @Test
    void stepsComposeIntoAQuery() {
        assertPlan(sales.filter(col("qty").gt(10))
                        .aggregate(List.of("region"), sum(col("price")).as("revenue"))
                        .orderBy(desc("revenue")))
                .returnsInOrder(row("west", 70), row("east", 30));
    }

    @Test
    void oneBuilderFeedsBothSidesOfAJoin() {
        PlanBuilder totals = sales.aggregate(List.of("region"), sum(col("qty")).as("total"));

        assertPlan(sales.join(totals, "region", "region").select("price", "total"))
                .returns(row(30, 16), row(50, 50), row(20, 50), row(99, 16));
    }

    @Test
    void anUnknownColumnThrowsAtTheStepThatNamesIt() {
        String message = "UNKNOWN_COLUMN: no column \"regoin\" in [region, qty, price]. Did you mean \"region\"?";

        assertThatThrownBy(() -> sales.filter(col("regoin").eq("east"))).hasMessageStartingWith(message);
        assertThatThrownBy(() -> sales.select("regoin")).hasMessageStartingWith(message);
        assertThatThrownBy(() -> sales.aggregate(List.of("regoin"))).hasMessageStartingWith(message);
        assertThatThrownBy(() -> sales.orderBy(asc("regoin"))).hasMessageStartingWith(message);
        assertThatThrownBy(() -> sales.repartition("regoin")).hasMessageStartingWith(message);
        assertThatThrownBy(() -> sales.join(sales, "regoin", "region")).hasMessageStartingWith(message);
    }

    @Test
    void aTypeMismatchThrowsAtTheStepThatMakesIt() {
        assertThatThrownBy(() -> sales.filter(col("region").gt(1))).hasMessageStartingWith("TYPE_MISMATCH");
        assertThatThrownBy(() -> sales.filter(col("qty"))).hasMessageStartingWith("TYPE_MISMATCH");
        assertThatThrownBy(() -> sales.aggregate(List.of(), sum(col("region"))))
                .hasMessageStartingWith("TYPE_MISMATCH");
    }

    @Test
    void theDeepestPlanRunsAndOneMoreStepIsRefused() {
        PlanBuilder plan = sales.select("qty");
        for (int step = 1; step < 1_199; step++) {
            plan = step % 2 == 0
                    ? plan.project(col("qty").plus(1).as("qty"))
                    : plan.filter(col("qty").gt(10));
        }
        PlanBuilder deepest = plan;

        assertPlan(deepest).onLargeInput().returns(row(610), row(619), row(629));
        assertThatThrownBy(() -> deepest.limit(1)).hasMessageStartingWith("LIMIT_EXCEEDED");
    }
}
