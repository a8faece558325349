package dev.sluice.batch;

import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Vector;
import dev.sluice.type.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The values of one column. Immutable and thread-safe; whoever makes one closes it or passes it to a batch. */
public final class Column implements AutoCloseable {
    private final Vector vector;
    private boolean closed;

    Column(Vector vector) {
        this.vector = vector;
    }

    public Type type() {
        return vector.type();
    }

    public int size() {
        return vector.size();
    }

    /** The value as the Java class that its {@link Type.Kind} names, or null. */
    public synchronized @Nullable Object get(int row) {
        return JavaValues.get(open(), Objects.checkIndex(row, size()));
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            vector.close();
        }
    }

    synchronized Vector share() {
        return open().retain();
    }

    private Vector open() {
        if (closed) {
            throw new SluiceException(USE_AFTER_CLOSE, "this column was closed or passed on");
        }
        return vector;
    }
}
