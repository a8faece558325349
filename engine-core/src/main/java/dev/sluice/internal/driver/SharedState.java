package dev.sluice.internal.driver;

import static dev.sluice.error.ErrorCode.OPERATOR_FAILED;
import static dev.sluice.error.ErrorCode.USE_AFTER_CLOSE;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.check.Failures;
import dev.sluice.operator.NodeContext;
import dev.sluice.operator.Shared;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The state behind a {@link Shared} handle. Made before any driver runs, and closed after the last that can reach it. */
public final class SharedState<T> implements Shared<T> {
    private final NodeScope owner;
    private final Function<NodeContext, T> maker;
    private @Nullable T value;

    SharedState(NodeScope owner, Function<NodeContext, T> maker) {
        this.owner = owner;
        this.maker = maker;
    }

    /** Makes the state now, unless it is made. */
    public T create() {
        try {
            if (value == null) {
                value = Objects.requireNonNull(maker.apply(owner), "the state is null");
            }
            return value;
        } catch (Throwable e) {
            throw Failures.at("making the shared state of " + owner, OPERATOR_FAILED, e);
        }
    }

    NodeScope owner() {
        return owner;
    }

    T get() {
        if (value == null) {
            throw new SluiceException(USE_AFTER_CLOSE, "the shared state of " + owner + " is closed");
        }
        return value;
    }

    void close() {
        T made = value;
        value = null;
        try {
            if (made instanceof AutoCloseable closeable) {
                closeable.close();
            }
        } catch (Throwable e) {
            owner.fail(Failures.at("closing the shared state of " + owner, OPERATOR_FAILED, e));
        }
    }
}
