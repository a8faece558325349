package dev.sluice.stress.workload;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.testing.ForcedSpills;
import dev.sluice.internal.testing.ProtocolChecker;
import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.Operator;
import dev.sluice.operator.OperatorContext;
import dev.sluice.operator.OperatorFactory;
import dev.sluice.operator.TaskContext;
import dev.sluice.task.Task;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Watches one task among many, and says what it has left behind. Subclasses inject faults. Thread-safe. */
public class Audit extends ProtocolChecker {
    private volatile @Nullable MemoryPool memory;
    private volatile @Nullable TaskContext context;

    public Audit(int serialDrivers, boolean refusesReservations) {
        super(serialDrivers, refusesReservations);
    }

    public Audit(int serialDrivers, boolean refusesReservations, ForcedSpills spills) {
        super(serialDrivers, refusesReservations, spills);
    }

    @Override
    public void poolCreated(MemoryPool taskPool) {
        memory = taskPool;
    }

    @Override
    public Operator createOperator(String name, OperatorFactory factory, OperatorContext operator) {
        context = operator.task();
        return super.createOperator(name, factory, operator);
    }

    /** The task as its operators see it, once it has one. */
    public TaskContext context() {
        return requireNonNull(context);
    }

    /** What is wrong with a task that should be complete, and whose batches are closed. */
    public List<String> leftovers(Task task) {
        List<String> found = new ArrayList<>(violations());
        MemoryPool pool = requireNonNull(memory);
        TaskContext seen = context;
        long bytes = pool.usedBytes();
        int blocked = task.stats().blockedDrivers();
        if (!task.completion().isDone()) {
            found.add("the task has not completed");
        }
        if (bytes != 0) {
            found.add(bytes + " bytes are held");
        }
        if (seen != null && pool.peakBytes() > seen.memoryLimit()) {
            found.add("the peak of " + pool.peakBytes() + " bytes passed the limit of " + seen.memoryLimit());
        }
        if (blocked != 0) {
            found.add(blocked + " drivers are blocked");
        }
        return found;
    }
}
