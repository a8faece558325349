package dev.sluice.formats;

import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;

/**
 * The host's own asynchronous access to files, such as a client of an object store. Many threads call it at once, and
 * the engine never closes it. Ending a task waits for a call of {@link #read} to return, so do not cancel or close a
 * task under a lock that {@code read} takes.
 */
@FunctionalInterface
public interface RangeReader {
    /**
     * Starts to read some bytes of a file, and must not wait. The engine cancels the future if they are no longer wanted, as
     * when the task ends, so it must be this request's own. Retries and timeouts are the reader's business.
     *
     * <p>A reader that serves only serial tasks may wait after all, on their thread. If the future is complete when it is
     * returned, its bytes are copied before that thread calls again, so such a reader can use one buffer throughout.
     *
     * @param name the name of a {@link FileSet.Entry}
     * @return exactly {@code length} bytes, between the position and the limit of a buffer that the engine does not change
     */
    CompletableFuture<ByteBuffer> read(String name, long offset, int length);
}
