package dev.sluice.connector;

import dev.sluice.batch.Column;

/** A {@link ColumnFilter}, ready to test values just as the engine would. For one thread at a time. */
public interface ColumnTest extends AutoCloseable {
    /** Moves those of the first {@code count} of {@code rows} that pass to the front; returns how many do. */
    int keep(Column values, int[] rows, int count);

    @Override
    void close();
}
