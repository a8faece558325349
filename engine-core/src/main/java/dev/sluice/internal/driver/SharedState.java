package dev.sluice.internal.driver;

import static dev.sluice.error.ErrorCode.OPERATOR_FAILED;

import dev.sluice.internal.check.Failures;
import dev.sluice.operator.Shared;
import java.util.Objects;
import java.util.function.Function;

/** What a {@link Shared} handle stands for: how to make a node's state in each generation that needs it. Immutable. */
record SharedState<T>(NodeScope owner, int index, boolean grouped, Function<? super NodeInstance, T> maker)
        implements Shared<T> {

    T create(NodeInstance node) {
        try {
            return Objects.requireNonNull(maker.apply(node), "the state is null");
        } catch (Throwable e) {
            throw Failures.at("making the shared state of " + owner, OPERATOR_FAILED, e);
        }
    }
}
