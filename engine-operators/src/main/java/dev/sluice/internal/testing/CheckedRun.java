package dev.sluice.internal.testing;

import dev.sluice.Engine;
import dev.sluice.error.SluiceException;
import dev.sluice.internal.scan.ScanNode;
import dev.sluice.internal.task.Defaults;
import dev.sluice.internal.task.TaskHooks;
import dev.sluice.plan.PlanNode;
import dev.sluice.table.MemoryTable;
import dev.sluice.task.Task;
import dev.sluice.task.TaskOptions;
import dev.sluice.task.TaskStats;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of one task on an otherwise idle engine, which was checked to have kept the protocol and left nothing.
 *
 * @param rows the result; empty if the task failed
 */
public record CheckedRun(
        List<List<@Nullable Object>> rows, @Nullable SluiceException failure, TaskStats stats) {
    private static final Duration LATE_IO = Duration.ofSeconds(3);

    /** Asked once, since each asking reads the system's files and logs a line. */
    private static final long MEMORY_LIMIT = Defaults.memoryLimit();

    static Engine newEngine(int threads) {
        return Engine.builder().threads(threads).memoryLimit(MEMORY_LIMIT).build();
    }

    /** Runs a plan, reading it through {@code reader}; throws {@link AssertionError} if the task misbehaved. */
    public static CheckedRun of(
            Engine engine,
            PlanNode plan,
            TaskOptions.Builder options,
            ProtocolChecker checker,
            Function<Task, List<List<@Nullable Object>>> reader) {
        List<List<@Nullable Object>> rows = List.of();
        SluiceException failure = null;
        Task task =
                engine.newTask(plan, options.attribute(TaskHooks.class, checker).build());
        try (task) {
            rows = reader.apply(task);
        } catch (SluiceException e) {
            failure = e;
        }

        if (!checker.violations().isEmpty()) {
            throw Rule.PROTOCOL.finding(String.join("; ", new LinkedHashSet<>(checker.violations())), failure);
        }
        long held = heldAfter(mayDoIo(plan) ? LATE_IO : Duration.ZERO, engine);
        List<String> findings = new ArrayList<>();
        TaskStats stats = task.stats();
        if (!task.completion().isDone()) {
            findings.add("the task was closed and has not completed");
        }
        if (held != 0) {
            findings.add(held + " bytes are still held");
        }
        if (engine.gauges().spillFileBytes() != 0) {
            findings.add(engine.gauges().spillFileBytes() + " bytes of spill files are left");
        }
        if (stats.blockedDrivers() != 0) {
            findings.add(stats.blockedDrivers() + " drivers are still blocked");
        }
        if (!findings.isEmpty()) {
            throw Rule.NO_LEAK.finding(String.join("; ", findings), failure);
        }
        return new CheckedRun(rows, failure, stats);
    }

    /** The rows of a task that is expected not to have failed. */
    public List<List<@Nullable Object>> rowsOrThrow() {
        if (failure != null) {
            throw new AssertionError("the task failed: " + failure.getMessage(), failure);
        }
        return rows;
    }

    private static boolean mayDoIo(PlanNode plan) {
        Deque<PlanNode> unseen = new ArrayDeque<>(List.of(plan));
        while (!unseen.isEmpty()) {
            PlanNode node = unseen.pop();
            if (node instanceof ScanNode scan && !(scan.table() instanceof MemoryTable)) {
                return true;
            }
            unseen.addAll(node.sources());
        }
        return false;
    }

    /**
     * A table's read may outlive its task and hold memory until it ends, of which nothing tells. It may even begin late, so
     * one sight of zero settles it.
     */
    private static long heldAfter(Duration patience, Engine engine) {
        long start = System.nanoTime();
        long held = engine.memory().usedBytes();
        while (held != 0 && System.nanoTime() - start < patience.toNanos()) {
            LockSupport.parkNanos(100_000);
            held = engine.memory().usedBytes();
        }
        return held;
    }
}
