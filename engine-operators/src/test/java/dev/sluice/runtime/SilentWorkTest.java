package dev.sluice.runtime;

import static dev.sluice.dsl.Expressions.col;
import static dev.sluice.dsl.Expressions.desc;
import static dev.sluice.dsl.PlanBuilder.scan;
import static dev.sluice.runtime.ScriptedTable.endless;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Long work that shows the reader nothing comes in many calls, and a cancel lets none follow the one under way. */
class SilentWorkTest {
    private static final int CALLS_BEFORE_CANCEL = 10;

    private final PlanBuilder unending = scan(new ScriptedTable(endless()));

    @Test
    void aFilterThatRejectsAll() {
        assertStops(unending.filter(col("n").lt(0)), "TableScan", false);
    }

    @Test
    void aJoinThatRejectsAll() {
        PlanBuilder keys = numbers(LongStream.of(-1, Long.MAX_VALUE)).project(col("n").as("key"));

        assertStops(unending.join(keys, "n", "key"), "TableScan", false);
    }

    @Test
    void oneHotKey() {
        PlanBuilder zeros = numbers(LongStream.generate(() -> 0).limit(50_000));
        PlanBuilder pairs = zeros.join(zeros.project(col("n").as("key")), "n", "key");

        assertStops(pairs.filter(col("n").gt(col("key"))), "HashProbe", false);
    }

    @Test
    void theLastStepsOfASort() {
        PlanBuilder shuffled = numbers(LongStream.range(0, 300_000).map(n -> n * 0x9E3779B97F4A7C15L));

        assertStops(shuffled.orderBy(desc("n")), "Sort", true);
    }

    private static PlanBuilder numbers(LongStream values) {
        return PlanBuilder.values(ScriptedTable.TYPE, values.mapToObj(List::of).toList());
    }

    private static void assertStops(PlanBuilder plan, String worker, boolean afterItsInput) {
        Canceller canceller = new Canceller(worker, !afterItsInput);
        TaskOptions options =
                TaskOptions.builder().attribute(TaskHooks.class, canceller).build();
        try (Engine engine = Engine.create();
                Task task = engine.newTask(plan.build(), options)) {
            canceller.task = task;

            assertThatThrownBy(task::toRows).hasMessageStartingWith("CANCELED");

            assertThat(canceller.calls).isEqualTo(CALLS_BEFORE_CANCEL);
            assertThat(canceller.violations()).isEmpty();
            assertThat(engine.memory().usedBytes()).isZero();
        }
    }

    private static final class Canceller extends ProtocolChecker {
        private final String worker;
        private boolean counting;
        Task task;
        int calls;

        Canceller(String worker, boolean counting) {
            this.worker = worker;
            this.counting = counting;
        }

        @Override
        protected void beforeCall(String operator, String method) {
            if (operator.equals(worker)) {
                counting |= method.equals("noMoreInput");
                if (counting && method.equals("getOutput") && ++calls == CALLS_BEFORE_CANCEL) {
                    task.cancel();
                }
            }
        }
    }
}
