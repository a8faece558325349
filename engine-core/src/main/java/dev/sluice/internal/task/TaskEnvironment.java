package dev.sluice.internal.task;

import static dev.sluice.error.ErrorCode.MISSING_PARAMETER;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.spill.SpillSpace;
import dev.sluice.internal.text.Names;
import dev.sluice.internal.wait.Signals;
import dev.sluice.operator.Signal;
import dev.sluice.operator.TaskContext;
import dev.sluice.task.TaskOptions;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/** A task as its operators see it: its options, its pool and its signals, and no way to control it. Thread-safe. */
final class TaskEnvironment implements TaskContext {
    private static final long MIN_BATCH_BYTES = 16 << 10;
    private static final long MAX_BATCH_BYTES = 4 << 20;
    private static final long MAX_QUEUE_BYTES = 4 << 20;

    private final TaskOptions options;
    private final Pool pool;
    private final long memoryLimit;
    private final SpillSpace spillSpace;
    private final EngineState engineState;
    private final Executor blockingExecutor;
    private final ScheduledExecutorService timer;
    private final TaskControl control;
    private final TaskHooks hooks;
    private final Signals signals = new Signals();
    private volatile int maxDrivers = 1;
    private volatile int pipelines = 1;

    TaskEnvironment(
            TaskOptions options,
            Pool pool,
            SpillSpace spillSpace,
            EngineState engineState,
            Executor blockingExecutor,
            ScheduledExecutorService timer,
            TaskControl control) {
        this.options = options;
        this.pool = pool;
        this.memoryLimit = pool.tightestLimit();
        this.spillSpace = spillSpace;
        this.engineState = engineState;
        this.blockingExecutor = control.inRequestContext(blockingExecutor);
        this.timer = timer;
        this.control = control;
        TaskHooks given = options.attribute(TaskHooks.class);
        this.hooks = given == null ? TaskHooks.NONE : given;
        if (given != null) {
            pool.beforeEachAllocation(given::beforeAllocation);
            given.poolCreated(pool);
        }
    }

    @Override
    public @Nullable Object parameter(String name) {
        Map<String, @Nullable Object> parameters = options.parameters();
        if (!parameters.containsKey(name)) {
            throw new SluiceException(MISSING_PARAMETER, Names.notFound("parameter", name, parameters.keySet()));
        }
        return parameters.get(name);
    }

    @Override
    public <T> @Nullable T attribute(Class<T> key) {
        if (key == EngineState.class) {
            return key.cast(engineState);
        }
        if (key == QueueShare.class) {
            return key.cast(new QueueShare(queueBytes()));
        }
        return key == SpillSpace.class ? key.cast(spillSpace) : options.attribute(key);
    }

    @Override
    public ZoneId timeZone() {
        return options.timeZone();
    }

    @Override
    public int batchRows() {
        return options.batchRows();
    }

    /** Smaller under a small limit, which must hold a batch for each operator of each driver. */
    @Override
    public long batchBytes() {
        return Math.max(MIN_BATCH_BYTES, Math.min(MAX_BATCH_BYTES, memoryLimit / 16 / Math.max(2, maxDrivers)));
    }

    /** A plan has about one queue for each pipeline, and all together may take an eighth of the limit. */
    private long queueBytes() {
        return Math.min(MAX_QUEUE_BYTES, memoryLimit / 8 / Math.max(2, pipelines));
    }

    @Override
    public long memoryLimit() {
        return memoryLimit;
    }

    @Override
    public Executor blockingExecutor() {
        return blockingExecutor;
    }

    @Override
    public Signal newSignal(Object guard) {
        return signals.create(guard);
    }

    @Override
    public boolean isCancelled() {
        return control.hasEnded();
    }

    @Override
    public CompletableFuture<?> whenCancelled() {
        return control.whenEnded();
    }

    @Override
    public <T extends @Nullable Object> T suspend(Callable<T> call) {
        return control.suspend(call);
    }

    /** Told before any operator is made. A grouped pipeline counts once for each group that runs at a time. */
    void divideMemoryAmong(int driversEach, int pipelineCount) {
        maxDrivers = driversEach;
        pipelines = pipelineCount;
    }

    TaskControl control() {
        return control;
    }

    String name() {
        return pool.name();
    }

    Pool pool() {
        return pool;
    }

    /** The engine's timer. What it runs must be brief, and whoever schedules an entry cancels it when the task ends. */
    ScheduledExecutorService timer() {
        return timer;
    }

    boolean canSpill() {
        return spillSpace.isEnabled();
    }

    SpillSpace spillSpace() {
        return spillSpace;
    }

    TaskHooks hooks() {
        return hooks;
    }

    TaskOptions options() {
        return options;
    }

    long resultBufferBytes() {
        return Math.max(1, Math.min(options.resultBufferBytes(), memoryLimit / 16));
    }

    void settleSignals() {
        signals.settle();
    }
}
