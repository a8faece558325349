package dev.sluice.internal.memory;

import static dev.sluice.error.ErrorCode.INTERNAL_ERROR;

import dev.sluice.error.SluiceException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/** Something that is freed when its last reference is closed. Its maker holds the first. Thread-safe. */
public abstract class RefCounted implements AutoCloseable {
    private static final AtomicIntegerFieldUpdater<RefCounted> REFERENCES =
            AtomicIntegerFieldUpdater.newUpdater(RefCounted.class, "references");

    private volatile int references = 1;

    /** Adds a reference unless the last one is already gone. */
    public final boolean tryRetain() {
        for (int seen = references; seen > 0; seen = references) {
            if (REFERENCES.compareAndSet(this, seen, seen + 1)) {
                return true;
            }
        }
        return false;
    }

    protected final void addReference() {
        if (!tryRetain()) {
            throw new SluiceException(
                    INTERNAL_ERROR, "retained a freed " + getClass().getSimpleName());
        }
    }

    /** Gives up one reference. Unlike most {@code close} methods, this one is not idempotent. */
    @Override
    public final void close() {
        int left = REFERENCES.decrementAndGet(this);
        if (left == 0) {
            free();
        } else if (left < 0) {
            throw new SluiceException(
                    INTERNAL_ERROR, "closed a freed " + getClass().getSimpleName());
        }
    }

    protected abstract void free();
}
