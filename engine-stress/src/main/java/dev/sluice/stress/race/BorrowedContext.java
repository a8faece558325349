package dev.sluice.stress.race;

import dev.sluice.Engine;
import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.PlanNode;
import dev.sluice.stress.workload.Audit;
import dev.sluice.stress.workload.Relation;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.util.List;

/** The context of a real task that runs until this is closed, for races on a class that needs its signals. */
final class BorrowedContext implements AutoCloseable {
    private static final Engine ENGINE = Engine.create();
    private static final PlanNode PLAN = Relation.values(List.of()).plan().build();

    private final Task task;
    private final Audit hooks = new Audit(1, false) {
        @Override
        public CallerScheduler scheduler() {
            return new CallerScheduler();
        }
    };

    BorrowedContext() {
        task = ENGINE.newTask(
                PLAN, TaskOptions.builder().attribute(TaskHooks.class, hooks).build());
        task.start(1);
    }

    TaskContext get() {
        return hooks.context();
    }

    @Override
    public void close() {
        task.close();
    }
}
