package dev.sluice.internal.vector;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.GrowingBuffer;
import dev.sluice.internal.memory.Memory;
import dev.sluice.internal.memory.Pool;

/** The 32-bit offsets of a vector of variable-length values that is being built. */
public final class Offsets implements AutoCloseable {
    private final GrowingBuffer buffer;

    Offsets(Pool pool) {
        this.buffer = new GrowingBuffer(pool);
    }

    /** Refuses an offset that 32 bits cannot hold. */
    public static int checked(long end) {
        if (end > Integer.MAX_VALUE) {
            throw new SluiceException(
                    LIMIT_EXCEEDED, "one column of one batch holds at most 2 GiB of bytes, or as many list elements");
        }
        return (int) end;
    }

    /** Makes room for the offsets of {@code rows} values; returns the address of the first, which is 0. */
    long expect(int rows) {
        long bytes = Integer.BYTES * (rows + 1L);
        if (bytes > buffer.capacity()) {
            Memory.putInt(buffer.ensure(bytes), 0);
        }
        return buffer.address();
    }

    void setEnd(int row, int end) {
        Memory.setIntAt(expect(row + 1), row + 1, end);
    }

    Buffer take() {
        return buffer.take();
    }

    @Override
    public void close() {
        buffer.close();
    }
}
