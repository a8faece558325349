package dev.sluice.internal.exchange;

import dev.sluice.internal.vector.Block;
import dev.sluice.operator.Blocked;
import dev.sluice.operator.OperatorContext;
import org.jspecify.annotations.Nullable;

/** Numbered streams of blocks, as the operators that read them see them. Thread-safe. */
public interface BlockStreams {
    /** The answer of {@link #count} while more streams may come. */
    int UNKNOWN = -1;

    int count();

    /** Does what keeps the streams flowing. A reader calls it before it takes blocks. */
    default void advance(OperatorContext reader) {}

    /** Hands over the next block of a stream, if it is there. */
    @Nullable
    Block take(int stream);

    /** Whether a stream has ended, and all of it was taken. One that fails never ends. */
    boolean isDrained(int stream);

    /** What to wait for before reading a stream, or null. While the count is unknown, stream 0 stands for any. */
    @Nullable
    Blocked await(int stream);
}
