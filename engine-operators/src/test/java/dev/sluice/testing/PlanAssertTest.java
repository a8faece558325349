package dev.sluice.testing;

import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.ErrorCode;
import dev.sluice.expression.Expression;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanAssertTest {
    private final PlanAssert twoRows =
            assertPlan(PlanBuilder.values(RowType.of("x", Type.DOUBLE), List.of(row(0.1 + 0.2), row(2.0))));

    @Test
    void roundingAndOrderAreForgivenOnlyWhereTheyAreOpen() {
        twoRows.returns(row(2), row(0.3));

        assertThatThrownBy(() -> twoRows.returnsInOrder(row(2), row(0.3))).hasMessageContaining("row 0 should be [2]");
        assertThatThrownBy(() -> twoRows.returns(row(2), row(0.3001))).hasMessageContaining("should be [0.3001]");
    }

    @Test
    void aMissingOrRepeatedRowIsCaught() {
        assertThatThrownBy(() -> twoRows.returns(row(0.3))).hasMessageContaining("expected 1 rows and got 2");
        assertThatThrownBy(() -> twoRows.returns(row(0.3), row(2), row(2))).hasMessageContaining("but is missing");
    }

    @Test
    void anErrorThatDoesNotHappenIsCaught() {
        assertThatThrownBy(() -> twoRows.fails(ErrorCode.MEMORY_LIMIT)).hasMessageContaining("but got 2 rows");
    }

    @Test
    void everyRunHasTheOptionsAndAFailureNamesItsMode() {
        PlanAssert echo = assertPlan(PlanBuilder.values(RowType.of("x", Type.BIGINT), List.of(row(1L)))
                        .project(Expression.parameter("p", Type.BIGINT).as("p")))
                .withOptions(options -> options.parameter("p", 7L));

        echo.returns(row(7));
        assertThatThrownBy(() -> echo.returns(row(8))).hasMessageStartingWith("serial with 1 driver: ");
    }
}
