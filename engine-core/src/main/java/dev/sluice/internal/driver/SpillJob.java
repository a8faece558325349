package dev.sluice.internal.driver;

import static dev.sluice.error.ErrorCode.REJECTED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.jfr.Jfr;
import dev.sluice.internal.jfr.SpillEvent;
import dev.sluice.internal.scheduler.Job;
import dev.sluice.internal.wait.EngineWork;
import org.jspecify.annotations.Nullable;

/**
 * Has one operator spill, a slice at a time. From its making to its end its driver does not run, and during each slice the
 * job holds the driver as a thread of its own would. It does not pass the task's gate, so a paused task spills too.
 */
final class SpillJob implements Job {
    private final Driver driver;
    private final DriverLoop loop;
    private final OperatorSlot operator;
    private @Nullable SpillEvent event;
    private long spilledBefore;

    SpillJob(Driver driver, DriverLoop loop, OperatorSlot operator) {
        this.driver = driver;
        this.loop = loop;
        this.operator = operator;
    }

    @Override
    public boolean runSlice() {
        if (!driver.claimForSpill()) {
            return false;
        }
        try (EngineWork ignored = EngineWork.enter()) {
            return driver.roster().gate().requestContext().call(() -> driver.releaseFromSpill(spillAndRecord()));
        }
    }

    /** Others wait for it, so it goes before long tasks. */
    @Override
    public long taskNanos() {
        return 0;
    }

    @Override
    public void reject(Throwable cause) {
        driver.roster().fail(new SluiceException(REJECTED, "the thread pool refused to run a spill", cause));
    }

    private boolean spillAndRecord() {
        if (event == null && Jfr.isStarted()) {
            TaskTag task = driver.roster().gate().tag();
            event = new SpillEvent(task.id(), task.label(), operator.stage().toString());
            spilledBefore = operator.tally().spilledBytes();
        }
        boolean unfinished = spill();
        if (event != null && !unfinished) {
            event.finish(operator.tally().spilledBytes() - spilledBefore);
        }
        return unfinished;
    }

    private boolean spill() {
        try {
            return loop.spill(operator);
        } catch (RuntimeException | Error e) {
            driver.roster().fail(Failures.coded(e));
            return false;
        }
    }
}
