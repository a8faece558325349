package dev.sluice.control;

import static dev.sluice.fixture.Nodes.source;

import dev.sluice.batch.Batch;
import dev.sluice.fixture.Numbers;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.TaskContext;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.DriverState;
import dev.sluice.task.DriverStats;
import dev.sluice.task.Task;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Sources that let a test act from inside a driver. */
final class Sources {
    private Sources() {}

    /** Each driver gives {@code count} rows, and runs the action before each. */
    static PlanNode acting(long count, Consumer<TaskContext> action) {
        return source(context -> new Numbers(context, count) {
            @Override
            public Batch getOutput() {
                action.accept(context.task());
                return super.getOutput();
            }
        });
    }

    /** Works for ever without output, and so never leaves the ready queues. */
    static PlanNode spinning(Consumer<TaskContext> eachCall) {
        return source(context -> new Numbers(context, 1) {
            @Override
            public Batch getOutput() {
                eachCall.accept(context.task());
                context.reportProgress();
                return null;
            }
        });
    }

    /** Each driver gives one row, once {@code wait} answers null. */
    static PlanNode waiting(Function<TaskContext, Blocked> wait) {
        return source(context -> new Numbers(context, 1) {
            @Override
            public Blocked isBlocked() {
                return wait.apply(context.task());
            }
        });
    }

    static List<DriverState> states(Task task) {
        return task.stats().drivers().stream().map(DriverStats::state).toList();
    }

    static void awaitStates(Task task, DriverState... expected) {
        while (!states(task).equals(List.of(expected))) {
            Thread.onSpinWait();
        }
    }
}
