package dev.sluice.formats.internal.storage;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Ranges of a file that are read front to back without waiting. For one thread at a time. */
public interface RangeStream {
    /**
     * Null if these bytes are at hand, or else what to wait for before asking again. They lie within one of the stream's
     * ranges. What comes before {@code offset} is given up, so it never falls. A read that failed is thrown from here.
     * It is {@link SourceMemory#PAUSE} if memory has to be reserved first.
     */
    @Nullable
    CompletableFuture<?> await(long offset, int length);

    /**
     * Bytes for which {@link #await} has just returned null, from position 0 to the limit of a little-endian buffer with an
     * array. They hold until the next {@link #await}.
     */
    ByteBuffer bytes(long offset, int length);

    /** Gives up what comes before {@code end} now, without waiting for the next {@link #await}. */
    void giveUp(long end);
}
