package dev.sluice.internal.join.spill;

import dev.sluice.internal.vector.Block;
import org.jspecify.annotations.Nullable;

/** What a driver does with a {@link JoinPart}, which it owns. It may leave further parts to be done. One thread. */
public interface PartWork extends AutoCloseable {
    /** Does a bounded step, unless it must wait for memory. Returns the rows that the step gives, in a block of any size. */
    @Nullable
    Block step();

    boolean isDone();

    long spillableBytes();

    /** Does a bounded step of spilling; returns whether there is more to do. */
    boolean spillStep();

    @Override
    void close();
}
