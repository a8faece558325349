package dev.sluice.internal.join.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.Engine;
import dev.sluice.dsl.PlanBuilder;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.vector.FixedVector;
import dev.sluice.internal.vector.RowStore;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.OperatorFactory;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.type.RowType;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowDumpTest {
    private static final RowType TYPE = RowType.of("n", Type.BIGINT);
    private final RuntimeException diskFull = new IllegalStateException("the disk is full");

    private final List<Throwable> outcomes = new ArrayList<>();

    @Test
    void afterAStepHasLostItsRowsNoOtherReportsThatAllAreWritten() {
        TaskHooks hooks = new TaskHooks() {
            @Override
            public Operator createOperator(String name, OperatorFactory factory, OperatorContext context) {
                stepTwice(context);
                return factory.create(context);
            }
        };
        try (Engine engine = Engine.create();
                Task task = engine.newTask(
                        PlanBuilder.values(TYPE, List.of()).build(),
                        TaskOptions.builder().attribute(TaskHooks.class, hooks).build())) {
            task.toRows();
        }

        assertThat(outcomes).isNotEmpty().containsOnly(diskFull);
    }

    private void stepTwice(OperatorContext context) {
        Pool pool = Pool.of(context.memory());
        try (RowStore store = new RowStore(pool, TYPE);
                Block block = Block.make(
                        TYPE, 1, channel -> FixedVector.ofLongs(pool, Type.BIGINT, new long[] {7}, null, 1))) {
            store.append(block);
            try (RowDump dump = new RowDump(store.finish(), null, 0)) {
                outcomes.add(catchThrowable(() -> dump.step(context, new FullDisk())));
                outcomes.add(catchThrowable(() -> dump.step(context, new FullDisk())));
            }
        }
    }

    private final class FullDisk implements Destination {
        @Override
        public int fileCount() {
            return 1;
        }

        @Override
        public void route(Block page, int from, int count, int[] numbers, int at) {}

        @Override
        public RowFile file(OperatorContext context, int number) {
            throw diskFull;
        }
    }
}
