package dev.sluice.internal.driver;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.scheduler.Scheduler;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.task.DriverState;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The open drivers of one task, and what they have in common. Guarded by the task lock.
 *
 * <p>Drivers are enrolled by one thread, and are its alone until it launches them. A terminate that comes sooner is only
 * noted, and carried out by the launch. Drivers that join a running task come in a {@linkplain #branch branch}.
 */
public final class DriverRoster {
    private final DriverGate gate;
    private final Scheduler scheduler;
    private final Consumer<SluiceException> onFailure;
    private final Runnable onAllClosed;
    private final DriverClocks clocks;
    private List<DriverClock> ownClocks = List.of();
    private final List<Driver> drivers = new ArrayList<>(0);
    private final Set<DriverRoster> branches = new LinkedHashSet<>(0);
    private @Nullable DriverRoster trunk;
    private boolean launched;
    private boolean terminated;

    /** {@code onAllClosed} runs once, after the launch, when no driver or branch is left open. */
    public DriverRoster(
            DriverGate gate, Scheduler scheduler, Consumer<SluiceException> onFailure, Runnable onAllClosed) {
        this(gate, scheduler, onFailure, onAllClosed, new DriverClocks());
    }

    private DriverRoster(
            DriverGate gate,
            Scheduler scheduler,
            Consumer<SluiceException> onFailure,
            Runnable onAllClosed,
            DriverClocks clocks) {
        this.gate = gate;
        this.scheduler = scheduler;
        this.onFailure = onFailure;
        this.onAllClosed = onAllClosed;
        this.clocks = clocks;
    }

    /**
     * A roster for more drivers, which pause and terminate with the others. It keeps this one open until it has been
     * launched, with drivers or without, and its own {@code onBranchClosed} has run; so that may start the next branch.
     */
    public DriverRoster branch(TaskLock.Held held, Runnable onBranchClosed) {
        assert !isAllClosed(held) : "a closed roster takes no more drivers";
        DriverRoster branch = new DriverRoster(gate, scheduler, onFailure, onBranchClosed, clocks);
        branch.trunk = this;
        branch.terminated = terminated;
        branches.add(branch);
        return branch;
    }

    public void launch(TaskLock.Held held) {
        launched = true;
        ownClocks = drivers.stream().map(Driver::clock).toList();
        clocks.add(ownClocks);
        if (terminated) {
            terminate(held);
        } else {
            drivers.forEach(driver -> driver.start(held));
        }
        checkAllClosed(held);
    }

    public void terminate(TaskLock.Held held) {
        terminated = true;
        if (launched) {
            drivers.forEach(driver -> driver.terminate(held));
        }
        branches.forEach(branch -> branch.terminate(held));
    }

    public boolean isAllClosed(TaskLock.Held held) {
        return launched && drivers.isEmpty() && branches.isEmpty();
    }

    /** The state and times of the task's drivers. */
    public List<DriverClock> readClocks(TaskLock.Held held) {
        return clocks.read();
    }

    /** How many open drivers are in a state. */
    public int count(TaskLock.Held held, DriverState state) {
        int[] count = {0};
        forEachDriver(held, driver -> count[0] += driver.clock().state() == state ? 1 : 0);
        return count[0];
    }

    /** The open drivers that have been launched, here and in the branches. */
    void forEachDriver(TaskLock.Held held, Consumer<Driver> action) {
        if (launched) {
            drivers.forEach(action);
        }
        branches.forEach(branch -> branch.forEachDriver(held, action));
    }

    void enroll(Driver driver) {
        drivers.add(driver);
    }

    void driverClosed(TaskLock.Held held, Driver driver) {
        drivers.remove(driver);
        checkAllClosed(held);
    }

    void fail(SluiceException error) {
        onFailure.accept(error);
    }

    DriverGate gate() {
        return gate;
    }

    Scheduler scheduler() {
        return scheduler;
    }

    private void checkAllClosed(TaskLock.Held held) {
        if (isAllClosed(held)) {
            held.afterUnlock(onAllClosed);
            DriverRoster parent = trunk;
            if (parent != null) {
                held.afterUnlock(() -> parent.branchClosed(this));
            }
        }
    }

    private void branchClosed(DriverRoster branch) {
        try (TaskLock.Held held = gate.lock().acquire()) {
            branches.remove(branch);
            clocks.retire(branch.ownClocks);
            checkAllClosed(held);
        }
    }
}
