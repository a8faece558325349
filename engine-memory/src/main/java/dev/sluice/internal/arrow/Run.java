package dev.sluice.internal.arrow;

import static dev.sluice.error.ErrorCode.MALFORMED_VECTOR;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.memory.Buffer;
import dev.sluice.internal.memory.Pool;
import dev.sluice.internal.vector.Bits;
import dev.sluice.type.Type;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive rows of an Arrow vector that are being imported. Rows count from the start of the run.
 *
 * @param validity the engine's own copy, borrowed; null if no row is null
 */
record Run(
        ForeignBuffers buffers,
        FieldVector vector,
        Type type,
        int from,
        int count,
        @Nullable Buffer validity) {
    Pool pool() {
        return buffers.pool();
    }

    boolean isNull(int row) {
        return validity != null && !Bits.get(validity.address(), row);
    }

    @Nullable
    Buffer retainValidity() {
        return validity == null ? null : validity.retain();
    }

    /** The address of the run's first slot in a buffer that has {@code width} bytes for each row. */
    long slots(ArrowBuf foreign, int width, String role) {
        return buffers.get(foreign, width * ((long) from + count), role).address() + (long) width * from;
    }

    SluiceException malformed(int row, String fault) {
        return new SluiceException(MALFORMED_VECTOR, "value " + (from + row) + " " + fault);
    }
}
