package dev.sluice.internal.task;

import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.OperatorFactory;
import org.jspecify.annotations.Nullable;

/** Where tests reach into a task. They attach an instance to its options, as the attribute of this class. */
public interface TaskHooks {
    TaskHooks NONE = new TaskHooks() {};

    /** The {@code maxDrivers} that serial mode compiles with. */
    default int serialDrivers() {
        return 1;
    }

    /** Makes each operator; a test may wrap the context, the operator or both. */
    default Operator createOperator(String name, OperatorFactory factory, OperatorContext context) {
        return factory.create(context);
    }

    /** Shows the pool of the task, so that a test can tell its bytes from those of other tasks. */
    default void poolCreated(MemoryPool taskPool) {}

    /** Runs before each allocation from the task's pools, which fails if this throws. */
    default void beforeAllocation() {}

    /** A scheduler to run a parallel task on in place of the engine's. The test steps it, and so does reading results. */
    default @Nullable CallerScheduler scheduler() {
        return null;
    }
}
