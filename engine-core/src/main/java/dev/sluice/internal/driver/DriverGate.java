package dev.sluice.internal.driver;

import dev.sluice.internal.wait.Audience;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.internal.wait.WaitingRoom;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * What stands between one task's drivers and their threads: it knows which have one, and lets none through during a
 * pause. It exists before the drivers do, so a task can be paused before it starts. Guarded by the task lock.
 */
public final class DriverGate {
    private final TaskLock lock = new TaskLock();
    private final TaskTag tag;
    private final WaitingRoom waitingRoom;
    private final RequestContext requestContext;
    private final TaskMemory memory;

    /** The drivers that have a stack on some thread: running, suspended or closing themselves. */
    private final List<Driver> inside = new ArrayList<>(2);

    private int suspended;
    private @Nullable Pause pause;
    private volatile boolean terminated;
    private volatile long nanosOnThread;

    /** One pause, from its request until the task is resumed or ends. */
    private static final class Pause {
        final CompletableFuture<Boolean> reached = new CompletableFuture<>();
        final Audience<Boolean> audience = new Audience<>(reached);
        final CountDownLatch lifted = new CountDownLatch(1);
        final List<Driver> parked = new ArrayList<>();
    }

    public DriverGate(TaskTag tag, WaitingRoom waitingRoom, RequestContext requestContext, TaskMemory memory) {
        this.tag = tag;
        this.waitingRoom = waitingRoom;
        this.requestContext = requestContext;
        this.memory = memory;
    }

    public TaskTag tag() {
        return tag;
    }

    TaskMemory memory() {
        return memory;
    }

    public TaskLock lock() {
        return lock;
    }

    /** Needs no lock. */
    public boolean isTerminated() {
        return terminated;
    }

    /** The future says whether all drivers were off their threads before the pause was lifted. */
    public CompletableFuture<Boolean> pause(TaskLock.Held held) {
        if (terminated) {
            return CompletableFuture.completedFuture(false);
        }
        if (pause == null) {
            pause = new Pause();
        }
        CompletableFuture<Boolean> reached = pause.audience.copy();
        requestYield(held);
        checkPauseReached(held);
        return reached;
    }

    public void resume(TaskLock.Held held) {
        Pause ended = lift(held);
        if (ended != null) {
            ended.parked.forEach(driver -> driver.start(held));
        }
    }

    public void requestYield(TaskLock.Held held) {
        inside.forEach(driver -> driver.requestYield(held));
    }

    /** Lifts the pause, and leaves the parked drivers for the roster to close. */
    public void terminate(TaskLock.Held held) {
        terminated = true;
        lift(held);
    }

    /** The driver whose stack this thread is on, if it is one of this task's. */
    @Nullable
    Driver driverOnThisThread(TaskLock.Held held) {
        // From the end, since a serial task may be read from inside one of its own drivers.
        for (int i = inside.size() - 1; i >= 0; i--) {
            if (inside.get(i).isOnThisThread(held)) {
                return inside.get(i);
            }
        }
        return null;
    }

    /** Keeps a ready driver until the resume, if there is a pause; returns whether there is. */
    boolean park(TaskLock.Held held, Driver driver) {
        return pause != null && pause.parked.add(driver);
    }

    void entered(TaskLock.Held held, Driver driver) {
        inside.add(driver);
    }

    void left(TaskLock.Held held, Driver driver) {
        inside.remove(driver);
        checkPauseReached(held);
    }

    void suspended(TaskLock.Held held) {
        suspended++;
        checkPauseReached(held);
    }

    /** Lets a suspended driver go on and returns null, or returns what it must wait for before it asks again. */
    @Nullable
    CountDownLatch tryEndSuspension(TaskLock.Held held) {
        if (pause != null) {
            return pause.lifted;
        }
        suspended--;
        return null;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the scheduler's read is outside the lock.
    void addNanosOnThread(TaskLock.Held held, long nanos) {
        nanosOnThread += nanos;
    }

    long nanosOnThread() {
        return nanosOnThread;
    }

    WaitingRoom waitingRoom() {
        return waitingRoom;
    }

    RequestContext requestContext() {
        return requestContext;
    }

    private boolean isQuiet() {
        return inside.size() == suspended;
    }

    private void checkPauseReached(TaskLock.Held held) {
        if (pause != null && isQuiet()) {
            CompletableFuture<Boolean> reached = pause.reached;
            held.afterUnlock(() -> reached.complete(true));
        }
    }

    private @Nullable Pause lift(TaskLock.Held held) {
        Pause ended = pause;
        if (ended != null) {
            pause = null;
            // No driver gets on a thread during a pause, so this agrees with an answer that is already on its way.
            boolean wasReached = isQuiet();
            held.afterUnlock(ended.lifted::countDown);
            held.afterUnlock(() -> ended.reached.complete(wasReached));
        }
        return ended;
    }
}
