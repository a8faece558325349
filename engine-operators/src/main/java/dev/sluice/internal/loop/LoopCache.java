package dev.sluice.internal.loop;

import dev.sluice.internal.task.EngineState;
import dev.sluice.operator.TaskContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The loops that one engine has used most lately. It compiles one at a time in the background. Thread-safe. */
final class LoopCache {
    private static final int CAPACITY = 256;

    /** The compiler takes about half a second to load, so it waits until about as long has been spent without it. */
    private static final long ROWS_BEFORE_STARTING = 1 << 25;

    private final int capacity;
    private final AtomicLong rowsUntilStart;

    /** In order of use. A shape that failed to compile is empty, and is not tried again. */
    private final Map<Shape, Optional<Loop>> loops = new LinkedHashMap<>(16, 0.75f, true);

    private final AtomicBoolean compiling = new AtomicBoolean();

    LoopCache(int capacity, long rowsBeforeStarting) {
        this.rowsUntilStart = new AtomicLong(rowsBeforeStarting);
        this.capacity = capacity;
    }

    static LoopCache of(TaskContext task) {
        return Objects.requireNonNull(task.attribute(EngineState.class))
                .get(LoopCache.class, () -> new LoopCache(CAPACITY, ROWS_BEFORE_STARTING));
    }

    synchronized @Nullable Loop find(Shape shape) {
        return loops.getOrDefault(shape, Optional.empty()).orElse(null);
    }

    /** Notes rows that a long query has done without a loop; returns whether the compiler is worth running. */
    boolean missed(int rows) {
        return rowsUntilStart.addAndGet(-rows) <= 0;
    }

    /** Does nothing while another is being compiled, so whoever still wants the loop asks again. */
    void compileLater(Shape shape, Executor executor) {
        if (knows(shape) || !compiling.compareAndSet(false, true)) {
            return;
        }
        try {
            executor.execute(() -> compileQuietly(shape));
        } catch (RejectedExecutionException busy) {
            compiling.set(false);
        }
    }

    Loop compileNow(Shape shape) {
        Loop loop = find(shape);
        if (loop == null) {
            loop = new LoopWriter(shape).compile();
            put(shape, Optional.of(loop));
        }
        return loop;
    }

    private void compileQuietly(Shape shape) {
        try {
            compileNow(shape);
        } catch (RuntimeException | LinkageError e) {
            put(shape, Optional.empty());
            LoggerFactory.getLogger(LoopCache.class)
                    .warn("A loop could not be compiled; its queries run without it: {}", e.toString());
        } finally {
            compiling.set(false);
        }
    }

    private synchronized boolean knows(Shape shape) {
        return loops.containsKey(shape);
    }

    private synchronized void put(Shape shape, Optional<Loop> loop) {
        loops.put(shape, loop);
        if (loops.size() > capacity) {
            loops.remove(loops.keySet().iterator().next());
        }
    }
}
