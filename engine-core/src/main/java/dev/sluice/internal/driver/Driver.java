package dev.sluice.internal.driver;

import static dev.sluice.error.ErrorCode.REJECTED;
import static dev.sluice.task.DriverState.BLOCKED;
import static dev.sluice.task.DriverState.ENQUEUED;
import static dev.sluice.task.DriverState.ON_THREAD;
import static dev.sluice.task.DriverState.PAUSED;
import static dev.sluice.task.DriverState.SUSPENDED;
import static dev.sluice.task.DriverState.TERMINATED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.jfr.Jfr;
import dev.sluice.internal.scheduler.Job;
import dev.sluice.internal.wait.EngineWork;
import dev.sluice.internal.wait.Subscription;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.task.DriverState;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a pipeline, as a coroutine: when it runs, and who closes it. What it does while it runs is its {@link
 * DriverLoop}.
 *
 * <p>Its state changes only under the task lock. Whoever moves it to {@code ON_THREAD} is alone inside its operators until
 * it leaves, suspended or not. Whoever moves it to {@code TERMINATED} closes them, so a wake-up or a queue entry that
 * comes late finds nothing to do. A {@link SpillJob} holds it in the same way, and leaves its state as it is.
 */
public final class Driver implements Job {
    private final DriverRoster roster;
    private final DriverGate gate;
    private final DriverLoop loop;

    // Guarded by the task lock.
    private final DriverClock clock;
    private @Nullable Thread thread;
    private @Nullable Subscription subscription;
    private @Nullable SpillJob spill;
    private @Nullable DriverEvents events;

    /** Whether it is enqueued and in no queue, because its turn came during a spill. */
    private boolean missedTurn;

    private boolean closing;

    Driver(DriverRoster roster, OperatorSlot[] operators) {
        this.roster = roster;
        this.gate = roster.gate();
        this.loop = new DriverLoop(operators, gate.memory());
        OperatorSlot sink = operators[operators.length - 1];
        this.clock =
                new DriverClock(sink.stage(), sink.driverIndex(), gate.tag().traced(), System.nanoTime());
    }

    @Override
    public boolean runSlice() {
        long now = System.nanoTime();
        if (!enter(now)) {
            return false;
        }
        try (EngineWork ignored = EngineWork.enter()) {
            boolean again = gate.requestContext().call(() -> leave(run(now)));
            gate.memory().arbitrator().reconsider();
            return again;
        }
    }

    @Override
    public long taskNanos() {
        return gate.nanosOnThread();
    }

    @Override
    public void reject(Throwable cause) {
        try (TaskLock.Held ignored = gate.lock().acquire()) {
            if (clock.state() != ENQUEUED) {
                return;
            }
        }
        roster.fail(new SluiceException(REJECTED, "the thread pool refused to run a driver", cause));
    }

    /** Queues a driver that is new, woken or resumed. */
    void start(TaskLock.Held held) {
        if (becomeReady(held, System.nanoTime())) {
            held.afterUnlock(() -> roster.scheduler().submit(this));
        }
    }

    /** Has the driver close itself on its next turn. Closing it here would recurse through all that feeds it. */
    void stop() {
        loop.requestStop();
        wake();
    }

    /** Claims and closes the driver, unless it has a thread; then it closes itself at its next operator boundary. */
    void terminate(TaskLock.Held held) {
        loop.requestStop();
        if (thread == null && !closing) {
            claimAndClose(held);
        }
    }

    void requestYield(TaskLock.Held held) {
        loop.requestYield();
    }

    boolean isOnThisThread(TaskLock.Held held) {
        return thread == Thread.currentThread();
    }

    boolean isSuspended(TaskLock.Held held) {
        return clock.state() == SUSPENDED;
    }

    void suspend(TaskLock.Held held) {
        moveTo(held, SUSPENDED, System.nanoTime());
        gate.suspended(held);
    }

    /** See {@link DriverGate#tryEndSuspension}. */
    @Nullable
    CountDownLatch tryEndSuspension(TaskLock.Held held) {
        CountDownLatch pause = gate.tryEndSuspension(held);
        if (pause == null) {
            moveTo(held, closing ? TERMINATED : ON_THREAD, System.nanoTime());
        }
        return pause;
    }

    boolean isSpilling(TaskLock.Held held) {
        return spill != null && !closing;
    }

    /** Has one of its operators spill, as soon as the driver is off its thread. */
    void requestSpill(OperatorSlot operator) {
        try (TaskLock.Held held = gate.lock().acquire()) {
            if (spill == null && !closing) {
                spill = new SpillJob(this, loop, operator);
                if (thread == null) {
                    submitSpill(held);
                } else {
                    loop.requestYield();
                }
            }
        }
    }

    boolean claimForSpill() {
        try (TaskLock.Held ignored = gate.lock().acquire()) {
            thread = closing ? thread : Thread.currentThread();
            return !closing;
        }
    }

    /** Returns whether the spill goes on. */
    boolean releaseFromSpill(boolean unfinished) {
        if (!unfinished) {
            // Before a round can see that the spill is over, and judge the requests that it has outdated.
            gate.memory().arbitrator().spilled(gate.memory().query());
        }
        try (TaskLock.Held held = gate.lock().acquire()) {
            thread = null;
            if (loop.isStopRequested()) {
                claimAndClose(held);
            } else if (!unfinished) {
                spill = null;
                // What it waits for may have changed.
                if (missedTurn || clock.state() == BLOCKED) {
                    missedTurn = false;
                    unsubscribe(held);
                    start(held);
                }
                held.afterUnlock(gate.memory().arbitrator()::reconsider);
            }
            return unfinished && !closing;
        }
    }

    List<OperatorSlot> operators() {
        return loop.operators();
    }

    DriverRoster roster() {
        return roster;
    }

    DriverClock clock() {
        return clock;
    }

    private boolean enter(long now) {
        try (TaskLock.Held held = gate.lock().acquire()) {
            if (clock.state() != ENQUEUED || !becomeReady(held, now)) {
                return false;
            }
            if (spill != null) {
                missedTurn = true;
                return false;
            }
            moveTo(held, ON_THREAD, now);
            thread = Thread.currentThread();
            gate.entered(held, this);
            return true;
        }
    }

    private StopReason run(long now) {
        try {
            return loop.run(now);
        } catch (RuntimeException | Error e) {
            // Once it is stopped, nobody wants the rows that it failed to give.
            if (!loop.isStopRequested() || gate.isTerminated()) {
                // Before any operator is closed, so that no reader takes the failure for the end of its input.
                roster.fail(Failures.coded(e));
            }
            return StopReason.TERMINATE;
        }
    }

    /** Returns whether the driver is to be queued again. */
    private boolean leave(StopReason reason) {
        try (TaskLock.Held held = gate.lock().acquire()) {
            loop.clearYieldRequest();
            switch (loop.isStopRequested() ? StopReason.TERMINATE : reason) {
                case YIELD -> becomeReady(held, loop.clock());
                case BLOCK -> block(held);
                case AT_END, TERMINATE -> claimAndClose(held);
            }
            // One that closes itself is still inside its operators, so a pause waits for that too.
            if (!closing) {
                releaseThread(held);
                submitSpill(held);
            }
            return clock.state() == ENQUEUED;
        }
    }

    private void submitSpill(TaskLock.Held held) {
        SpillJob job = spill;
        if (job != null) {
            held.afterUnlock(() -> gate.memory().scheduler().submit(job));
        }
    }

    private void unsubscribe(TaskLock.Held held) {
        if (subscription != null) {
            held.afterUnlock(subscription::withdraw);
            subscription = null;
        }
    }

    private void releaseThread(TaskLock.Held held) {
        thread = null;
        gate.left(held, this);
    }

    private void block(TaskLock.Held held) {
        OperatorSlot waiter = loop.waiter();
        moveTo(held, BLOCKED, loop.clock());
        clock.waitsAt(waiter.stage(), waiter.blockingReason());
        CompletableFuture<?> future = waiter.awaited();
        Subscription wakeUp = new Subscription();
        subscription = wakeUp;
        held.afterUnlock(() -> gate.waitingRoom().listen(wakeUp, future, this::wake));
    }

    /** Only enqueues: no operator runs on the thread that completed a future. */
    private void wake() {
        try (TaskLock.Held held = gate.lock().acquire()) {
            if (clock.state() == BLOCKED) {
                start(held);
            }
        }
    }

    /** Returns false if a pause keeps the driver from running. */
    private boolean becomeReady(TaskLock.Held held, long now) {
        boolean parked = gate.park(held, this);
        moveTo(held, parked ? PAUSED : ENQUEUED, now);
        return !parked;
    }

    private void claimAndClose(TaskLock.Held held) {
        closing = true;
        moveTo(held, TERMINATED, System.nanoTime());
        unsubscribe(held);
        held.afterUnlock(() -> gate.requestContext().run(loop::close));
        held.afterUnlock(this::closed);
    }

    private void closed() {
        try (TaskLock.Held held = gate.lock().acquire()) {
            if (thread != null) {
                releaseThread(held);
            }
            roster.driverClosed(held, this);
            held.afterUnlock(gate.memory().arbitrator()::reconsider);
        }
    }

    private void moveTo(TaskLock.Held held, DriverState next, long now) {
        DriverState previous = clock.state();
        clock.moveTo(next, now);
        if (previous == ON_THREAD) {
            gate.addNanosOnThread(held, clock.lastStayNanos());
        }
        if (Jfr.isStarted()) {
            events = events == null ? new DriverEvents(gate.tag(), clock) : events;
            events.movedTo(next);
        }
    }
}
