package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.MEMORY_LEAK;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sluice.batch.Batch;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.arbitration.Arbitrator;
import dev.sluice.internal.batch.Batches;
import dev.sluice.internal.driver.TaskTag;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.scheduler.Errand;
import dev.sluice.internal.scheduler.PoolScheduler;
import dev.sluice.internal.scheduler.Scheduler;
import dev.sluice.internal.spill.SpillStore;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.wait.WaitingRoom;
import dev.sluice.plan.PlanFragment;
import dev.sluice.task.DriverState;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/** What an engine's tasks have in common, and which of them are incomplete or have batches out. Thread-safe. */
public final class TaskRegistry {
    private final Pool memory;
    private final SpillStore disk;
    private final Scheduler scheduler;
    private final Executor blockingExecutor;
    private final ScheduledExecutorService timer;
    private final WaitingRoom waitingRoom = new WaitingRoom();
    private final EngineState state = new EngineState();
    private final Accounts accounts;
    private final List<Consumer<Task>> listeners;
    private final Set<FragmentTask> incomplete = ConcurrentHashMap.newKeySet();
    private final Map<String, Integer> openBatchesByTask = new ConcurrentHashMap<>();
    private volatile boolean closed;

    public TaskRegistry(
            Pool memory,
            Duration memoryPatience,
            SpillStore disk,
            PoolScheduler scheduler,
            Executor blockingExecutor,
            ScheduledExecutorService timer,
            List<Consumer<Task>> listeners) {
        this.memory = memory;
        this.disk = disk;
        this.scheduler = scheduler;
        this.blockingExecutor = blockingExecutor;
        this.timer = timer;
        this.listeners = List.copyOf(listeners);
        this.accounts = new Accounts(
                memory, scheduler, new Arbitrator(memory, NANOSECONDS.convert(memoryPatience), timer, closer()));
    }

    public Task newTask(PlanFragment fragment, TaskOptions options) {
        if (closed) {
            throw refusal();
        }
        Accounts.Seat seat = accounts.seat(options);
        TaskTag tag = new TaskTag(seat.taskId(), options.label(), options.trace());
        TaskControl control = new TaskControl(tag, waitingRoom, seat.memory());
        FragmentTask task;
        try {
            task = new FragmentTask(
                    this,
                    fragment,
                    seat,
                    new TaskEnvironment(
                            options,
                            seat.pool(),
                            disk.newSpace(options.spillLimit()),
                            state,
                            blockingExecutor,
                            timer,
                            control));
        } catch (RuntimeException | Error e) {
            seat.leave();
            throw e;
        }
        seat.memory().query().add(task.member());
        incomplete.add(task);
        task.whenComplete(() -> incomplete.remove(task));
        // Read after the task is listed: either close sees the task, or this sees the flag.
        if (closed) {
            task.cancel();
            throw refusal();
        }
        options.deadline().ifPresent(time -> Deadline.watch(task, time, timer, closer()));
        return task;
    }

    /** Refuses new tasks; the future completes when the others have. */
    public CompletableFuture<Void> shutdown() {
        closed = true;
        return CompletableFuture.allOf(incomplete.stream().map(Task::completion).toArray(CompletableFuture<?>[]::new));
    }

    /** In no order. A task leaves the set a moment after its completion fires, and this list at once. */
    public List<Task> incomplete() {
        return incomplete.stream()
                .filter(task -> !task.isComplete())
                .map(Task.class::cast)
                .toList();
    }

    public int countDrivers(DriverState state) {
        return incomplete.stream()
                .mapToInt(task -> task.monitor().countDrivers(state))
                .sum();
    }

    /** Refuses new tasks, and closes the others. All are cancelled before any is waited for. */
    public void close() {
        closed = true;
        List<Task> tasks = new ArrayList<>(incomplete);
        tasks.forEach(Task::cancel);
        tasks.forEach(Task::close);
        state.close();
    }

    /** Throws {@code MEMORY_LEAK} if a delivered batch is open or a byte is held. */
    public void checkNothingIsHeld() {
        if (openBatchesByTask.isEmpty() && memory.usedBytes() == 0) {
            return;
        }
        StringBuilder report = new StringBuilder("the engine closed with memory in use. Close every batch first.");
        new TreeMap<>(openBatchesByTask)
                .forEach((task, count) ->
                        report.append("\n  " + task + ": " + count + (count == 1 ? " batch" : " batches") + " open"));
        throw new SluiceException(MEMORY_LEAK, report + "\n" + memory.describeHolders());
    }

    List<Consumer<Task>> listeners() {
        return listeners;
    }

    /** Where a task is closed when the timer ends it, since the timer's one thread serves every task. */
    Executor closer() {
        return Errand.onEither(scheduler, blockingExecutor);
    }

    /** Batches are counted as well as bytes, since one that shares a table's memory is charged none. */
    Batch deliver(String task, Block block) {
        openBatchesByTask.merge(task, 1, Integer::sum);
        return Batches.wrap(
                block, () -> openBatchesByTask.computeIfPresent(task, (name, open) -> open == 1 ? null : open - 1));
    }

    private static SluiceException refusal() {
        return new SluiceException(USE_AFTER_CLOSE, "this engine is shut down or closed");
    }
}
