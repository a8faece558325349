package dev.sluice.operator;

import java.time.ZoneId;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What plan nodes, operators, functions and tables may know of their task. Thread-safe; implemented by the engine. */
public interface TaskContext {
    /** The value of a parameter, which may be null; throws {@code MISSING_PARAMETER} if the task was given none. */
    @Nullable
    Object parameter(String name);

    /** What the host attached to the task under this class, if anything. */
    <T> @Nullable T attribute(Class<T> key);

    ZoneId timeZone();

    /** The most rows that an operator should put in one batch. */
    int batchRows();

    /** About the most bytes that an operator should put in one batch of more than one row. */
    long batchBytes();

    /** The engine's bounded executor for calls that block, which must never be made on a driver's thread. */
    Executor blockingExecutor();

    /** A signal for a condition that is read and changed under the monitor of {@code guard}. */
    Signal newSignal(Object guard);
}
