package dev.sluice.internal.limit;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class SingleRowTest {
    private final PlanBuilder two = PlanBuilder.values(
                    RowType.of("n", Type.INTEGER, "s", Type.VARCHAR), List.of(row(1, "a"), row(2, "b")))
            .repartition();

    @Test
    void oneRowPassesAndNoneBecomesNulls() {
        assertPlan(two.filter(col("n").eq(2)).singleRow()).returns(row(2, "b"));
        assertPlan(two.filter(col("n").eq(3)).singleRow()).returns(row(null, null));
    }

    @Test
    void aSecondRowIsAnErrorEvenUnderALimit() {
        assertPlan(two.singleRow().limit(1)).fails(ErrorCode.TOO_MANY_ROWS, "more than one row");
    }
}
