package dev.sluice.sql.internal.shell.output;

import dev.sluice.batch.Batch;
import java.io.IOException;

/** Writes the rows of one result to a stream that stays its caller's. For one thread. */
public interface RowWriter extends AutoCloseable {
    void write(Batch batch) throws IOException;

    /** Writes the end of the result, and flushes. */
    void finish() throws IOException;

    /** Frees memory and writes nothing, so that a result that failed does not look whole. */
    @Override
    default void close() {}
}
