package dev.sluice.expression;

import dev.sluice.batch.Column;
import dev.sluice.memory.MemoryPool;
import dev.sluice.operator.TaskContext;

/**
 * Computes a {@link ScalarFunction} for many rows at once. It sees the rows that have nulls too, and decides their
 * results. Several drivers may call it at the same time; it must not block.
 */
@FunctionalInterface
public interface BatchFunction {
    /** A column of the declared type with a value for each row, which the engine closes. It may be an argument. */
    Column apply(Input input);

    /** What one call works on. Valid until that call returns, on its thread; implemented by the engine. */
    interface Input {
        /** At least one. */
        int rowCount();

        /** Lent: the engine closes it. */
        Column argument(int index);

        /** Where the result, and any column on the way to it, is made. */
        MemoryPool memory();

        TaskContext task();
    }
}
