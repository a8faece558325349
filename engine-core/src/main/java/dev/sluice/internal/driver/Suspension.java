package dev.sluice.internal.driver;

import static dev.sluice.error.ErrorCode.CANCELED;
import static dev.sluice.error.ErrorCode.REJECTED;
import static dev.sluice.error.ErrorCode.SOURCE_FAILED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.wait.TaskLock;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * A wait that keeps its stack. Its driver counts as off thread, the scheduler gives the driver's place to another, and the
 * pool may start a spare thread. It belongs to the thread that waits.
 */
public final class Suspension<T extends @Nullable Object> implements ForkJoinPool.ManagedBlocker {
    private final DriverGate gate;
    private final Driver driver;
    private final Callable<T> call;
    private boolean begun;
    private @Nullable T result;

    private Suspension(DriverGate gate, Driver driver, Callable<T> call) {
        this.gate = gate;
        this.driver = driver;
        this.call = call;
    }

    /** Where there is no running driver to suspend, as inside another suspension, this only makes the call. */
    public static <T extends @Nullable Object> T around(DriverGate gate, Callable<T> call) {
        Driver driver;
        try (TaskLock.Held held = gate.lock().acquire()) {
            driver = gate.driverOnThisThread(held);
            if (driver != null && driver.isSuspended(held)) {
                driver = null;
            }
        }
        return driver == null ? make(call) : new Suspension<>(gate, driver, call).await();
    }

    @Override
    public boolean block() {
        begun = true;
        driver.roster().scheduler().jobWaits();
        try {
            try (TaskLock.Held held = gate.lock().acquire()) {
                driver.suspend(held);
            }
            result = make(call);
        } finally {
            awaitResume();
            driver.roster().scheduler().jobGoesOn();
        }
        return true;
    }

    @Override
    public boolean isReleasable() {
        return begun;
    }

    @SuppressWarnings("NullAway") // The result is null only if the call's was.
    private T await() {
        try {
            ForkJoinPool.managedBlock(this);
        } catch (InterruptedException | RejectedExecutionException e) {
            throw begun && e instanceof RejectedExecutionException fromCall
                    ? fromCall
                    : new SluiceException(REJECTED, "the thread pool cannot spare a thread for a suspended driver", e);
        }
        return result;
    }

    private void awaitResume() {
        boolean interrupted = false;
        for (CountDownLatch pause = tryEnd(); pause != null; pause = tryEnd()) {
            try {
                pause.await();
            } catch (InterruptedException e) {
                // The driver may not run during the pause, and ending the task lifts it.
                interrupted = true;
                driver.roster().fail(new SluiceException(CANCELED, "a driver was interrupted during a pause"));
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable CountDownLatch tryEnd() {
        try (TaskLock.Held held = gate.lock().acquire()) {
            return driver.tryEndSuspension(held);
        }
    }

    private static <T extends @Nullable Object> T make(Callable<T> call) {
        try {
            return call.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SluiceException(CANCELED, "a suspended call was interrupted", e);
        } catch (Exception e) {
            throw new SluiceException(SOURCE_FAILED, "a suspended call failed", e);
        }
    }
}
