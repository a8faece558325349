package dev.sluice.internal.sort;

import static dev.sluice.error.ErrorCode.MEMORY_LIMIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.testing.CheckedRun;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import org.junit.jupiter.api.Test;

/** Fails each allocation of a plan in turn; {@link CheckedRun} finds whatever is then left behind. */
class AllocationFailureTest {
    @Test
    void anOrderByLeaksNothing() {
        RandomSort sort = new RandomSort(0, 40, Domain.LIST);
        failEachAllocation(sort.input().orderBy(sort.keys()), 2);
    }

    @Test
    void aTopNLeaksNothing() {
        RandomSort sort = new RandomSort(0, 700, Domain.VARCHAR);
        failEachAllocation(sort.input().topN(3, sort.keys()), 100);
    }

    private static void failEachAllocation(PlanBuilder builder, int batchRows) {
        PlanNode plan = builder.build();
        TaskOptions.Builder options = TaskOptions.builder().batchRows(batchRows);
        try (Engine engine = Engine.create()) {
            for (int failing = 1; ; failing++) {
                FailingAllocation fault = new FailingAllocation(failing);
                CheckedRun run = CheckedRun.of(engine, plan, options, fault, Task::toRows);
                if (fault.untilFailure > 0) {
                    assertThat(run.failure()).isNull();
                    assertThat(failing).isGreaterThan(20);
                    return;
                }
                assertThat(run.failure()).hasMessageContaining("injected");
            }
        }
    }

    private static final class FailingAllocation extends ProtocolChecker {
        int untilFailure;

        FailingAllocation(int failing) {
            super(2, false);
            this.untilFailure = failing;
        }

        @Override
        public void beforeAllocation() {
            if (--untilFailure == 0) {
                throw new SluiceException(MEMORY_LIMIT, "injected");
            }
        }
    }
}
