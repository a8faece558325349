package dev.sluice;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Arguments;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.scheduler.HostExecutor;
import dev.sluice.internal.scheduler.PoolScheduler;
import dev.sluice.internal.spill.SpillStore;
import dev.sluice.internal.task.Defaults;
import dev.sluice.internal.task.TaskRegistry;
import dev.sluice.internal.wait.EngineWork;
import dev.sluice.memory.MemoryPool;
import dev.sluice.plan.PlanFragment;
import dev.sluice.plan.PlanNode;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Runs plans, within one memory budget and on one pool of threads. Make one and share it: it is thread-safe, and two
 * engines have nothing in common unless they are given it.
 *
 * <pre>{@code
 * try (Engine engine = Engine.create(); Task task = engine.newTask(plan)) {
 *     task.forEach(System.out::println);
 * }
 * }</pre>
 */
public final class Engine implements AutoCloseable {
    private static final int MAX_THREADS = 32_767;
    private static final int BLOCKING_CALL_GRACE_SECONDS = 5;

    private final Pool memory;
    private final SpillStore disk;
    private final TaskRegistry tasks;
    private final Gauges gauges;
    private final List<ExecutorService> ownExecutors = new ArrayList<>();
    private final @Nullable HostExecutor hostExecutor;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Engine(Builder builder) {
        long limit = builder.memoryLimit > 0 ? builder.memoryLimit : Defaults.memoryLimit();
        ForkJoinPool pool = builder.pool != null ? builder.pool : own(Defaults.driverPool(builder.threads));
        this.hostExecutor = builder.blockingExecutor == null ? null : new HostExecutor(builder.blockingExecutor);
        Executor blocking = hostExecutor != null ? hostExecutor : own(Defaults.blockingExecutor());
        ScheduledExecutorService timer = builder.timer != null ? builder.timer : own(Defaults.timer());
        Executor freer = own(Defaults.pageFreer());
        this.memory = builder.allocator == null
                ? Pool.root("the engine", limit, freer)
                : Pool.root("the engine", limit, builder.allocator);
        this.disk = new SpillStore(builder.spillDirectory, builder.spillLimit, freer);
        this.tasks = new TaskRegistry(
                memory, builder.memoryPatience, disk, new PoolScheduler(pool), blocking, timer, builder.listeners);
        this.gauges = new Gauges(tasks, memory, disk);
    }

    /** An engine with every default, which the caller closes. */
    public static Engine create() {
        return builder().build();
    }

    /** A builder that has every default. */
    public static Builder builder() {
        return new Builder();
    }

    /** Like {@link #newTask(PlanFragment, TaskOptions)}, ungrouped and with the default options. */
    public Task newTask(PlanNode plan) {
        return newTask(plan, TaskOptions.defaults());
    }

    /** Like {@link #newTask(PlanFragment, TaskOptions)}, ungrouped. */
    public Task newTask(PlanNode plan, TaskOptions options) {
        return newTask(PlanFragment.of(plan), options);
    }

    /** Like {@link #newTask(PlanFragment, TaskOptions)}, with the default options. */
    public Task newTask(PlanFragment fragment) {
        return newTask(fragment, TaskOptions.defaults());
    }

    /**
     * A task that does nothing until it is read or started. The caller closes it. This never waits.
     *
     * @throws SluiceException with {@code USE_AFTER_CLOSE}, if the engine is shut down or closed
     */
    public Task newTask(PlanFragment fragment, TaskOptions options) {
        return tasks.newTask(Objects.requireNonNull(fragment, "fragment"), Objects.requireNonNull(options, "options"));
    }

    /** The pool that every task's memory is charged to. It is the engine's, and thread-safe. */
    public MemoryPool memory() {
        return memory;
    }

    /**
     * The tasks that have been made and are not yet complete, oldest first. The list is a copy. The tasks stay their makers'
     * to read and close; anyone may watch, pause or cancel them.
     */
    public List<Task> tasks() {
        return tasks.incomplete().stream()
                .sorted(Comparator.comparingLong(Task::id))
                .toList();
    }

    /** The engine's load, for a metrics library to poll. */
    public Gauges gauges() {
        return gauges;
    }

    /**
     * Refuses new tasks, and lets the others run on. The future completes when the last of them has, so a task that is
     * paused, unread or not yet started keeps it waiting. Follow it with {@link #close}, when it completes or patience ends.
     */
    public CompletableFuture<Void> shutdown() {
        return tasks.shutdown();
    }

    /**
     * Cancels the tasks that still run and waits for them, then stops the threads that the engine made. What the host gave
     * it stays open. Called from an operator or a callback, it neither waits nor looks for leaks.
     *
     * @throws SluiceException with {@code MEMORY_LEAK} and the holders, if batches are still open. They stay valid.
     */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        tasks.close();
        disk.close();
        ownExecutors.forEach(ExecutorService::shutdown);
        if (EngineWork.isOnThisThread()) {
            memory.close();
            return;
        }
        awaitOwnThreads();
        if (hostExecutor != null && memory.usedBytes() > 0) {
            hostExecutor.awaitJobs(BLOCKING_CALL_GRACE_SECONDS, TimeUnit.SECONDS);
        }
        memory.close();
        tasks.checkNothingIsHeld();
    }

    private <T extends ExecutorService> T own(T executor) {
        ownExecutors.add(executor);
        return executor;
    }

    /** A table's read may outlive its task and hold memory until it returns. One that hangs is interrupted. */
    private void awaitOwnThreads() {
        for (ExecutorService executor : ownExecutors) {
            try {
                if (!executor.awaitTermination(BLOCKING_CALL_GRACE_SECONDS, TimeUnit.SECONDS)) {
                    executor.shutdownNow();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * Collects an engine's settings, each of which has a default. Not thread-safe. A pool, executor, timer or allocator that
     * it is given stays the host's, to be closed after the engine.
     */
    public static final class Builder {
        private int threads = Runtime.getRuntime().availableProcessors();
        private long memoryLimit;
        private Duration memoryPatience = Duration.ofSeconds(10);
        private Path spillDirectory = Path.of(System.getProperty("java.io.tmpdir"));
        private OptionalLong spillLimit = OptionalLong.empty();
        private @Nullable ForkJoinPool pool;
        private @Nullable BufferAllocator allocator;
        private @Nullable Executor blockingExecutor;
        private @Nullable ScheduledExecutorService timer;
        private final List<Consumer<Task>> listeners = new ArrayList<>();

        private Builder() {}

        /** The size of the engine's own pool, if it is given none; by default one thread for each processor. */
        public Builder threads(int count) {
            threads = Arguments.upTo("threads", count, MAX_THREADS);
            return this;
        }

        /** Runs drivers on the host's pool, whose other jobs get a turn about every millisecond. */
        public Builder pool(ForkJoinPool pool) {
            this.pool = Objects.requireNonNull(pool, "pool");
            return this;
        }

        /** Takes memory from the host's allocator, whose own limit then applies too. */
        public Builder allocator(BufferAllocator allocator) {
            this.allocator = Objects.requireNonNull(allocator, "allocator");
            return this;
        }

        /**
         * The most off-heap memory that all tasks may hold together. By default, three quarters of what the heap leaves of
         * the container's or the machine's memory.
         */
        public Builder memoryLimit(long bytes) {
            memoryLimit = Arguments.positive("memoryLimit", bytes);
            return this;
        }

        /** Where the engine makes its private directory when it first spills; by default {@code java.io.tmpdir}. */
        public Builder spillDirectory(Path directory) {
            // Refuses a path that is not of the default file system.
            spillDirectory =
                    Objects.requireNonNull(directory, "directory").toFile().toPath();
            return this;
        }

        /**
         * The most disk that the spill files of all tasks may take together; 0 turns spilling off. By default, three quarters
         * of the disk's free space.
         */
        public Builder spillLimit(long bytes) {
            spillLimit = OptionalLong.of(Arguments.notNegative("spillLimit", bytes));
            return this;
        }

        /**
         * How long a query waits for memory that others hold and cannot spill, before one of them is failed: 10 seconds by
         * default. If its own group would lose that one, the wait starts again when a query there ends or gets memory.
         */
        public Builder memoryPatience(Duration patience) {
            Arguments.positive("memoryPatience in nanoseconds", TimeUnit.NANOSECONDS.convert(patience));
            memoryPatience = patience;
            return this;
        }

        /** Where tables make calls that block; by default up to 32 threads of the engine's own. */
        public Builder blockingExecutor(Executor executor) {
            blockingExecutor = Objects.requireNonNull(executor, "executor");
            return this;
        }

        /**
         * What keeps time for deadlines and timeouts; by default one thread of the engine's own, started when first needed.
         * The engine cancels the entries that it no longer needs, so the timer should remove cancelled ones.
         */
        public Builder timer(ScheduledExecutorService timer) {
            this.timer = Objects.requireNonNull(timer, "timer");
            return this;
        }

        /**
         * Adds a listener that is called once with each task, however it ended, when its stats are final and its memory is
         * returned. It runs on the thread that completes the task, under none of the engine's locks, and just before {@link
         * Task#completion} fires: so it must be thread-safe and brief, and must not wait. What it throws is only logged.
         */
        public Builder onCompletion(Consumer<Task> listener) {
            listeners.add(Objects.requireNonNull(listener, "listener"));
            return this;
        }

        /** A new engine, which the caller closes. It starts no thread until a task needs one. */
        public Engine build() {
            return new Engine(this);
        }
    }
}
