package dev.sluice.internal.evaluate;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.testing.PlanAssert.assertPlan;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.expression.Expression;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.type.Interval;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class DateComparisonsTest {
    private static final LocalDate FIRST = LocalDate.of(2024, 2, 1);
    private static final Expression MIDNIGHT = lit(LocalDate.of(2024, 1, 1)).plus(new Interval(1, 0, 0));

    @Test
    void aDateColumnBesideAMidnightIsAFilterOfTheScan() {
        try (MemoryTable days = days();
                Engine engine = Engine.create();
                Task task = engine.newTask(
                        PlanBuilder.scan(days).filter(MIDNIGHT.gt(col("day"))).build())) {
            assertThat(task.toRows()).containsExactly(List.of(FIRST.minusDays(1)));
            assertThat(task.stats().toString()).contains("filtered on day");
        }
    }

    @Test
    void aTimeOfDayStillCounts() {
        try (MemoryTable days = days()) {
            PlanBuilder scan = PlanBuilder.scan(days);

            assertPlan(scan.filter(col("day").ge(MIDNIGHT))).returns(row(FIRST), row(FIRST.plusDays(1)));
            assertPlan(scan.filter(col("day").ge(FIRST.atTime(0, 0, 1)))).returns(row(FIRST.plusDays(1)));
            assertPlan(scan.filter(col("day").ne(MIDNIGHT))).returns(row(FIRST.minusDays(1)), row(FIRST.plusDays(1)));
        }
    }

    private static MemoryTable days() {
        return MemoryTable.ofRows(
                RowType.of("day", Type.DATE), List.of(row(FIRST.minusDays(1)), row(FIRST), row(FIRST.plusDays(1))));
    }
}
