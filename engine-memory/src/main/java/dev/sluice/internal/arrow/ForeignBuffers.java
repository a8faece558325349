package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Pool;
import java.util.IdentityHashMap;
import org.apache.arrow.memory.ArrowBuf;

/**
 * The Arrow buffers that one import reads. Each is retained and charged once, before its first byte is read, so that
 * its owner cannot free it meanwhile. Those that no vector shares are let go when the import ends. One thread.
 */
final class ForeignBuffers implements AutoCloseable {
    private final Pool pool;
    private final IdentityHashMap<ArrowBuf, Buffer> adopted = new IdentityHashMap<>();

    ForeignBuffers(Pool pool) {
        this.pool = pool;
    }

    Pool pool() {
        return pool;
    }

    /** Borrowed, and at least {@code bytes} long. */
    Buffer get(ArrowBuf foreign, long bytes, String role) {
        if (foreign.refCnt() <= 0) {
            throw new SluiceException(MALFORMED_VECTOR, "the " + role + " buffer was already released");
        }
        Buffer buffer = adopted.computeIfAbsent(foreign, pool::adopt);
        if (buffer.capacity() < bytes) {
            throw new SluiceException(
                    MALFORMED_VECTOR,
                    "the " + role + " buffer has " + buffer.capacity() + " bytes where " + bytes + " are needed");
        }
        return buffer;
    }

    @Override
    public void close() {
        adopted.values().forEach(Buffer::close);
    }
}
