package dev.sluice.sql.internal.translate;

import dev.sluice.expression.ScalarFunction;
import dev.sluice.expression.UserAggregate;
import org.jspecify.annotations.Nullable;

/** Marks a Calcite operator that is one of the engine's functions or a user's, and passes its operands on as they are. */
public interface EngineOperator {
    /** The name of the function or aggregate in the engine. */
    String function();

    default @Nullable ScalarFunction userFunction() {
        return null;
    }

    default @Nullable UserAggregate<?> userAggregate() {
        return null;
    }
}
