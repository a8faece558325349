package dev.sluice.connector;

import dev.sluice.batch.Column;

/**
 * A {@link ColumnFilter}, ready to test values just as the engine would. Whoever asked {@link ScanContext#newTest} for
 * it closes it. For one thread at a time; implemented by the engine.
 */
public interface ColumnTest extends AutoCloseable {
    /**
     * Moves those of the first {@code count} of {@code rows} that pass to the front; returns how many do. The column
     * stays the caller's.
     */
    int keep(Column values, int[] rows, int count);

    /** Does nothing the second time. */
    @Override
    void close();
}
