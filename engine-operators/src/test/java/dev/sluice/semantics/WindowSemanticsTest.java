package dev.sluice.semantics;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.over;
import static dev.sluice.dsl.Expressions.sum;
import static dev.sluice.semantics.Inputs.pairs;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;

import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.WindowFrame;
import dev.sluice.expression.WindowFunction;
import java.util.List;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Test;

/** Which rows a frame holds. */
class WindowSemanticsTest {

    @Test
    @DisplayName("the default frame takes in peers")
    void theDefaultFrameTakesInPeers() {
        assertPlan(windowed("k", over(sum(col("v"))))).returnsInOrder(row(1, 3), row(2, 3), row(4, 7), row(8, 15));
    }

    @Test
    @DisplayName("a RANGE frame keeps null keys apart")
    void aRangeFrameKeepsNullKeysApart() {
        WindowFrame frame = WindowFrame.range(WindowFrame.preceding(1), WindowFrame.currentRow());

        assertPlan(windowed("k", over(sum(col("v")), frame)))
                .returnsInOrder(row(1, 3), row(2, 3), row(4, 4), row(8, 8));
    }

    @Test
    @DisplayName("an empty frame counts zero and sums to null")
    void anEmptyFrameCountsZeroAndSumsToNull() {
        WindowFrame frame = WindowFrame.rows(WindowFrame.preceding(2), WindowFrame.preceding(1));

        assertPlan(windowed("v", over(count(col("v")), frame), over(sum(col("v")), frame)))
                .returnsInOrder(row(1, 0, null), row(2, 1, 1), row(4, 2, 3), row(8, 2, 6));
    }

    /** Column v and the functions, in the order of v. */
    private static PlanBuilder windowed(String orderedBy, WindowFunction... functions) {
        PlanBuilder rows = pairs("k", "v", row(1, 1), row(1, 2), row(3, 4), row(null, 8))
                .window(List.of(), List.of(asc(orderedBy)), functions);
        return rows.orderBy(asc("v"))
                .select(rows.outputType().names().stream().skip(1).toArray(String[]::new));
    }
}
