package dev.sluice.internal.testing;

import dev.sluice.task.Task;
import dev.sluice.task.TaskState;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One fault at one step, counted over all the tasks that are {@linkplain ProtocolChecker#arm armed} with it. Thread-safe. */
public final class Trap {
    private final Fault fault;
    private final AtomicInteger untilSprung;
    private volatile @Nullable Task victim;

    /** Steps count from 1, so a trap at 0 never springs. */
    public Trap(Fault fault, int step) {
        this.fault = fault;
        this.untilSprung = new AtomicInteger(step);
    }

    /** The task that met the fault, if one has. */
    public @Nullable Task victim() {
        return victim;
    }

    Fault fault() {
        return fault;
    }

    boolean springs(Fault opportunity, Task task) {
        if (opportunity != fault || task.state() != TaskState.RUNNING || untilSprung.decrementAndGet() != 0) {
            return false;
        }
        victim = task;
        return true;
    }
}
