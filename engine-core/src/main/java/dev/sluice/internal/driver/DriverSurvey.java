package dev.sluice.internal.driver;

import dev.sluice.internal.arbitration.Member;
import dev.sluice.internal.arbitration.Member.Activity;
import dev.sluice.internal.arbitration.Member.Holder;
import dev.sluice.internal.arbitration.Member.Survey;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.task.DriverState;
import java.util.ArrayList;
import java.util.List;

/** What a task's drivers mean to the arbitrator. Their states are read under the task lock, and their operators outside it. */
public final class DriverSurvey {
    /** A serial task whose ready drivers have all stood this long is not being stepped. */
    private static final long STEPPED_WITHIN_NANOS = 50_000_000;

    private final List<Driver> claimable = new ArrayList<>();
    private boolean running;
    private boolean awaitsHost;
    private int spills;

    /** With {@code serial}, an enqueued driver runs only when the host steps it. */
    public DriverSurvey(TaskLock.Held held, DriverRoster roster, boolean serial) {
        long now = System.nanoTime();
        roster.forEachDriver(held, driver -> {
            DriverClock clock = driver.clock();
            boolean inLongCall = driver.isSuspended(held)
                    || (clock.state() == DriverState.ON_THREAD && clock.nanosInState(now) > Member.LONG_CALL_NANOS);
            if (inLongCall) {
                awaitsHost = true;
                return;
            }
            if (driver.isSpilling(held)) {
                spills++;
            } else {
                claimable.add(driver);
            }
            switch (clock.state()) {
                // A terminated driver is on the roster until it has closed its operators.
                case ON_THREAD, TERMINATED -> running = true;
                case PAUSED -> awaitsHost = true;
                case ENQUEUED -> {
                    running |= !serial || clock.nanosInState(now) < STEPPED_WITHIN_NANOS;
                    awaitsHost = true;
                }
                default -> {}
            }
        });
    }

    public Survey finish(boolean hasUnreadResults, boolean canSpill) {
        Activity waiting = awaitsHost || hasUnreadResults ? Activity.AWAITS_HOST : Activity.IDLE;
        Holder largest = null;
        for (Driver driver : canSpill ? claimable : List.<Driver>of()) {
            for (OperatorSlot operator : driver.operators()) {
                long bytes = operator.spillableBytes();
                if (bytes > (largest == null ? 0 : largest.bytes())) {
                    largest = new Holder(bytes, () -> driver.requestSpill(operator));
                }
            }
        }
        return new Survey(running ? Activity.RUNNING : waiting, spills, largest);
    }
}
