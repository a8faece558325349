package dev.sluice.internal.driver;

import static dev.sluice.error.ErrorCode.REJECTED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Failures;
import dev.sluice.internal.scheduler.Job;
import dev.sluice.internal.wait.EngineWork;
import dev.sluice.internal.wait.Subscription;
import dev.sluice.internal.wait.TaskLock;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a pipeline, as a coroutine: when it runs, and who closes it. What it does while it runs is its {@link
 * DriverLoop}.
 *
 * <p>Its state changes only under the task lock. Whoever moves it to {@code ON_THREAD} is alone inside its operators, and
 * whoever moves it to {@code TERMINATED} closes them, so a wake-up or a queue entry that comes late finds nothing to do.
 */
public final class Driver implements Job {
    private enum State {
        CREATED,
        ENQUEUED,
        ON_THREAD,
        BLOCKED,
        TERMINATED
    }

    private final DriverRoster roster;
    private final DriverLoop loop;

    // Guarded by the task lock.
    private State state = State.CREATED;
    private @Nullable Subscription subscription;

    Driver(DriverRoster roster, OperatorSlot[] operators) {
        this.roster = roster;
        this.loop = new DriverLoop(operators);
    }

    @Override
    public boolean runSlice() {
        if (!enter()) {
            return false;
        }
        try (EngineWork ignored = EngineWork.enter()) {
            return leave(run());
        }
    }

    @Override
    public long taskNanos() {
        return roster.nanosOnThread();
    }

    @Override
    public void reject(Throwable cause) {
        roster.fail(new SluiceException(REJECTED, "the thread pool refused to run a driver", cause));
    }

    void start(TaskLock.Held held) {
        enqueue(held);
    }

    /** Has the driver close itself on its next turn. Closing it here would recurse through all that feeds it. */
    void stop() {
        loop.requestStop();
        wake();
    }

    /** Claims and closes the driver, unless it is on a thread; then it closes itself at its next operator boundary. */
    void terminate(TaskLock.Held held) {
        loop.requestStop();
        if (state != State.ON_THREAD && state != State.TERMINATED) {
            claimAndClose(held);
        }
    }

    boolean isBlocked(TaskLock.Held held) {
        return state == State.BLOCKED;
    }

    private boolean enter() {
        try (TaskLock.Held ignored = roster.lock().acquire()) {
            if (state != State.ENQUEUED) {
                return false;
            }
            state = State.ON_THREAD;
            return true;
        }
    }

    private StopReason run() {
        long start = System.nanoTime();
        try {
            return loop.run(start);
        } catch (RuntimeException | Error e) {
            // Before any operator is closed, so that no reader downstream takes the failure for the end of its input.
            roster.fail(Failures.coded(e));
            return StopReason.TERMINATE;
        } finally {
            roster.addNanosOnThread(loop.clock() - start);
        }
    }

    /** Returns whether the driver is ready to run again. */
    private boolean leave(StopReason reason) {
        try (TaskLock.Held held = roster.lock().acquire()) {
            switch (loop.isStopRequested() ? StopReason.TERMINATE : reason) {
                case YIELD -> state = State.ENQUEUED;
                case BLOCK -> block(held);
                case AT_END, TERMINATE -> claimAndClose(held);
            }
            return state == State.ENQUEUED;
        }
    }

    private void block(TaskLock.Held held) {
        state = State.BLOCKED;
        CompletableFuture<?> future = loop.awaited();
        Subscription wakeUp = new Subscription();
        subscription = wakeUp;
        held.afterUnlock(() -> wakeUp.listen(future, this::wake));
    }

    /** Only enqueues: no operator runs on the thread that completed a future. */
    private void wake() {
        try (TaskLock.Held held = roster.lock().acquire()) {
            if (state == State.BLOCKED) {
                enqueue(held);
            }
        }
    }

    private void enqueue(TaskLock.Held held) {
        state = State.ENQUEUED;
        held.afterUnlock(() -> roster.scheduler().submit(this));
    }

    private void claimAndClose(TaskLock.Held held) {
        state = State.TERMINATED;
        if (subscription != null) {
            held.afterUnlock(subscription::withdraw);
            subscription = null;
        }
        held.afterUnlock(loop::close);
        held.afterUnlock(roster::driverClosed);
    }
}
