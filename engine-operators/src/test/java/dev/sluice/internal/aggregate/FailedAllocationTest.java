package dev.sluice.internal.aggregate;

import static dev.sluice.dsl.Expressions.asc;
import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.count;
import static dev.sluice.dsl.Expressions.lit;
import static dev.sluice.dsl.Expressions.rollup;
import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static dev.sluice.expression.Aggregate.call;
import static dev.sluice.testing.PlanAssert.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.expression.Aggregate;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Fails each allocation of an aggregation in turn; {@link CheckedRun} finds whatever is then left behind. */
class FailedAllocationTest {
    private static final List<String> BY_G = List.of("g");
    private static final PlanBuilder INPUT = PlanBuilder.values(
            RowType.of("g", Type.INTEGER, "s", Type.VARCHAR),
            List.of(row(1, "a"), row(1, null), row(1, "b"), row(2, "a")));
    private static final Aggregate[] AGGREGATES = {
        call("min_by", col("s"), col("g")),
        call("var_pop", col("g")).filter(col("s").eq("a")),
        call("percentile_cont", col("g"), lit(0.5)),
        call("approx_count_distinct", col("s")),
        call("string_agg", col("s"), lit(",")).orderBy(asc("s")),
        count(col("s")).distinct()
    };

    @Test
    void groupingSetsLeakNothing() {
        failEachAllocation(
                INPUT.repartition("s").groupingSets(rollup("g"), AGGREGATES).build());
    }

    @Test
    void streamingLeaksNothing() {
        failEachAllocation(INPUT.streamingAggregate(BY_G, AGGREGATES).build());
    }

    private static void failEachAllocation(PlanNode plan) {
        try (Engine engine = Engine.create()) {
            for (int failing = 1; ; failing++) {
                int[] untilFailure = {failing};
                ProtocolChecker fault = new ProtocolChecker(2, false) {
                    @Override
                    public void beforeAllocation() {
                        if (--untilFailure[0] == 0) {
                            throw new SluiceException(MEMORY_LIMIT, "injected");
                        }
                    }
                };
                CheckedRun run =
                        CheckedRun.of(engine, plan, TaskOptions.builder().batchRows(2), fault, Task::toRows);
                if (untilFailure[0] > 0) {
                    assertThat(run.rows()).isNotEmpty();
                    assertThat(failing).isGreaterThan(20);
                    return;
                }
                assertThat(run.failure()).hasMessageContaining("injected");
            }
        }
    }
}
