package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.ABORTED;
import static dev.sluice.error.ErrorCode.CANCELED;
import static dev.sluice.error.ErrorCode.INVALID_STATE;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.batch.Batch;
import dev.sluice.connector.Split;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.arbitration.Member;
import dev.sluice.internal.check.Arguments;
import dev.sluice.internal.driver.CompiledPlan;
import dev.sluice.internal.driver.DriverRoster;
import dev.sluice.internal.scheduler.CallerScheduler;
import dev.sluice.internal.split.SplitFeed;
import dev.sluice.internal.vector.Block;
import dev.sluice.internal.wait.EngineWork;
import dev.sluice.internal.wait.TaskLock;
import dev.sluice.plan.PlanFragment;
import dev.sluice.task.Poll;
import dev.sluice.task.Results;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskState;
import dev.sluice.task.TaskStats;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The engine's task. It connects its parts, starts them, and hands each call to the one whose job it is. Thread-safe. */
public final class FragmentTask implements Task {
    private static final Logger LOG = LoggerFactory.getLogger(FragmentTask.class);

    /** A serial task runs no further ahead of its reader than one batch. */
    private static final long SERIAL_BUFFER_BYTES = 1;

    private final TaskRegistry registry;
    private final PlanFragment fragment;
    private final Accounts.Seat seat;
    private final TaskEnvironment environment;
    private final SplitFeed splits;
    private final TaskControl control;
    private final TaskLock lock;
    private final TaskCommit commit;
    private final Lifecycle lifecycle;
    private final Funnel funnel;
    private final TaskMonitor monitor;
    private final Member member;
    private volatile boolean closed;

    // Written under the lock.
    private boolean started;
    private volatile @Nullable ResultReader serialReader;

    FragmentTask(TaskRegistry registry, PlanFragment fragment, Accounts.Seat seat, TaskEnvironment environment) {
        this.registry = registry;
        this.fragment = fragment;
        this.seat = seat;
        this.environment = environment;
        this.control = environment.control();
        this.lock = control.gate().lock();
        this.splits = new SplitFeed(fragment, lock);
        this.commit = new TaskCommit(environment.blockingExecutor());
        this.lifecycle = new Lifecycle(commit, this::returnMemory, this::announce);
        this.funnel = new Funnel(environment, lifecycle, commit, splits);
        this.member = new TaskMember(environment, funnel, registry.closer());
        this.monitor = new TaskMonitor(control.gate().tag(), lock, lifecycle, environment.pool());
    }

    @Override
    public @Nullable Batch next() {
        return serial().next();
    }

    @Override
    public Poll poll() {
        return serial().poll();
    }

    @Override
    public void forEach(Consumer<Batch> action) {
        Objects.requireNonNull(action, "action");
        serial().forEach(action);
    }

    @Override
    public List<List<@Nullable Object>> toRows() {
        return serial().toRows();
    }

    @Override
    public Results start(int maxDrivers) {
        Arguments.upTo("maxDrivers", maxDrivers, MAX_DRIVERS);
        ResultReader reader = begin(false, maxDrivers, environment.hooks().scheduler());
        options()
                .readerTimeout()
                .ifPresent(timeout -> reader.limitIdleTime(timeout, environment.timer(), registry.closer()));
        return new ParallelResults(reader, fragment.root());
    }

    @Override
    public void addSplit(String input, Split split) {
        splits.add(input, null, split, null);
    }

    @Override
    public void addSplit(String input, Split split, long sequenceId) {
        splits.add(input, null, split, sequenceId);
    }

    @Override
    public void addSplit(String input, int group, Split split) {
        splits.add(input, group, split, null);
    }

    @Override
    public void addSplit(String input, int group, Split split, long sequenceId) {
        splits.add(input, group, split, sequenceId);
    }

    @Override
    public void noMoreSplits(String input) {
        checkOpen();
        splits.end(input);
    }

    @Override
    public void noMoreSplits(String input, int group) {
        checkOpen();
        splits.end(input, group);
    }

    @Override
    public BitSet completedGroups() {
        return splits.completedGroups();
    }

    @Override
    public CompletableFuture<Void> barrier() {
        checkOpen();
        return splits.barrier();
    }

    @Override
    public void cancel() {
        if (lifecycle.isRunning()) {
            funnel.terminate(TaskState.CANCELED, new SluiceException(CANCELED, this + " was cancelled"));
        }
    }

    @Override
    public void abort(Throwable cause) {
        Objects.requireNonNull(cause, "cause");
        funnel.terminate(TaskState.ABORTED, new SluiceException(ABORTED, this + " was aborted", cause));
    }

    /** Ends the task well, wherever its drivers are, because nobody wants the rest of its rows. */
    public void finishEarly() {
        funnel.finish();
    }

    @Override
    public CompletableFuture<Boolean> pause() {
        return control.pause();
    }

    @Override
    public void resume() {
        control.resume();
    }

    @Override
    public void requestYield() {
        control.requestYield();
    }

    @Override
    public long id() {
        return seat.taskId();
    }

    @Override
    public TaskOptions options() {
        return environment.options();
    }

    @Override
    public TaskState state() {
        return lifecycle.state();
    }

    @Override
    public CompletableFuture<TaskState> stateChange() {
        return control.whenEnded();
    }

    @Override
    public void onError(Consumer<SluiceException> listener) {
        control.onError(listener);
    }

    @Override
    public Optional<SluiceException> error() {
        return Optional.ofNullable(lifecycle.error());
    }

    @Override
    public CompletableFuture<TaskState> completion() {
        return lifecycle.copyOfCompletion();
    }

    @Override
    public TaskStats stats() {
        return monitor.stats();
    }

    @Override
    public OptionalDouble progress() {
        return monitor.progress();
    }

    @Override
    public void close() {
        closed = true;
        cancel();
        if (!EngineWork.isOnThisThread()) {
            lifecycle.completion().join();
        }
    }

    @Override
    public String toString() {
        return environment.name();
    }

    /** For the engine's own actions, which do not throw and need no copy of the future. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void whenComplete(Runnable action) {
        lifecycle.completion().thenRun(action);
    }

    boolean isComplete() {
        return lifecycle.completion().isDone();
    }

    Funnel funnel() {
        return funnel;
    }

    public Member member() {
        return member;
    }

    TaskMonitor monitor() {
        return monitor;
    }

    void checkOpen() {
        if (closed) {
            throw new SluiceException(USE_AFTER_CLOSE, this + " is closed");
        }
    }

    Batch deliver(Block block) {
        return registry.deliver(environment.name(), block);
    }

    private ResultReader serial() {
        ResultReader reader = serialReader;
        return reader != null ? reader : begin(true, environment.hooks().serialDrivers(), new CallerScheduler());
    }

    /** Starts the task, on {@code stepped} if there is one and otherwise on the engine's threads. */
    private ResultReader begin(boolean serial, int maxDrivers, @Nullable CallerScheduler stepped) {
        checkOpen();
        long capacity = serial ? SERIAL_BUFFER_BYTES : environment.resultBufferBytes();
        ResultBuffer buffer = new ResultBuffer(environment, capacity, funnel::finish);
        ResultReader reader = new ResultReader(this, lifecycle, buffer, stepped);
        DriverRoster drivers = new DriverRoster(
                control.gate(), stepped != null ? stepped : seat.memory().scheduler(), funnel::fail, () -> {
                    buffer.noMoreBlocks();
                    lifecycle.release();
                });
        try (TaskLock.Held held = lock.acquire()) {
            if (started) {
                throw new SluiceException(
                        INVALID_STATE, this + " has already started. A task runs once, serially or in parallel.");
            }
            started = true;
            serialReader = serial ? reader : null;
            if (!funnel.begin(held, new Funnel.Run(drivers, buffer, serial))) {
                return reader;
            }
        }
        if (serial && EngineWork.isOnThisThread()) {
            seat.memory().arbitrator().startAtOnce(seat.memory().query());
        }
        CompiledPlan plan = new PlanCompiler(environment, fragment, splits, maxDrivers, commit)
                .compile(buffer, drivers, funnel::fail);
        try (TaskLock.Held held = lock.acquire()) {
            monitor.compiled(held, drivers, plan.nodes());
            splits.start(held, plan);
        }
        return reader;
    }

    private void returnMemory() {
        environment.spillSpace().close();
        seat.memory().query().remove(member);
        seat.leave();
    }

    private void announce() {
        monitor.completed();
        for (Consumer<Task> listener : registry.listeners()) {
            control.tell(listener, this);
        }
        if (LOG.isDebugEnabled()) {
            LOG.debug(
                    "{}: {} {}",
                    this,
                    state(),
                    error().map(SluiceException::safeMessage).orElse(""));
        }
    }
}
