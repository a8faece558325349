package dev.sluice.internal.driver;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.scheduler.Scheduler;
import dev.sluice.internal.wait.TaskLock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The drivers of one task, and what they have in common. Thread-safe.
 *
 * <p>Drivers are enrolled by the thread that starts the task, and are its alone until it launches them. A terminate that
 * comes sooner is only noted, and carried out by the launch.
 */
public final class DriverRoster {
    private final TaskLock lock;
    private final Scheduler scheduler;
    private final Consumer<SluiceException> onFailure;
    private final Runnable onAllClosed;
    private final List<Driver> drivers = new ArrayList<>();
    private final AtomicInteger open = new AtomicInteger(1);
    private final AtomicLong nanosOnThread = new AtomicLong();

    // Guarded by the lock.
    private boolean launched;
    private boolean terminated;

    /** {@code onAllClosed} runs once, after the launch, when no driver is left open. */
    public DriverRoster(TaskLock lock, Scheduler scheduler, Consumer<SluiceException> onFailure, Runnable onAllClosed) {
        this.lock = lock;
        this.scheduler = scheduler;
        this.onFailure = onFailure;
        this.onAllClosed = onAllClosed;
    }

    public void launch(TaskLock.Held held) {
        launched = true;
        if (terminated) {
            terminate(held);
        } else {
            drivers.forEach(driver -> driver.start(held));
        }
        // The launch counts as one driver, which covers a task that failed before it had any.
        held.afterUnlock(this::driverClosed);
    }

    public void terminate(TaskLock.Held held) {
        terminated = true;
        if (launched) {
            drivers.forEach(driver -> driver.terminate(held));
        }
    }

    public int blockedDrivers(TaskLock.Held held) {
        return launched
                ? (int) drivers.stream()
                        .filter(driver -> driver.isBlocked(held))
                        .count()
                : 0;
    }

    void enroll(Driver driver) {
        drivers.add(driver);
        open.incrementAndGet();
    }

    void driverClosed() {
        if (open.decrementAndGet() == 0) {
            onAllClosed.run();
        }
    }

    void fail(SluiceException error) {
        onFailure.accept(error);
    }

    TaskLock lock() {
        return lock;
    }

    Scheduler scheduler() {
        return scheduler;
    }

    long nanosOnThread() {
        return nanosOnThread.get();
    }

    void addNanosOnThread(long nanos) {
        nanosOnThread.addAndGet(nanos);
    }
}
