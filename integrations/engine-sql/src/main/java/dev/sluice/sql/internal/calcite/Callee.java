package dev.sluice.sql.internal.calcite;

import dev.sluice.expression.ScalarFunction;
import dev.sluice.expression.UserAggregate;
import dev.sluice.expression.WindowFrame;
import dev.sluice.sql.internal.algebra.AggregateCall;
import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.WindowCall;
import dev.sluice.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call calls: a function of the engine's, or one of the user's.
 *
 * @param name the engine's name for it
 */
record Callee(
        String name,
        Sort sort,
        @Nullable ScalarFunction function,
        @Nullable UserAggregate<?> aggregate) {
    enum Sort {
        SCALAR,
        AGGREGATE,
        WINDOW
    }

    static Callee builtIn(String name, Sort sort) {
        return new Callee(name, sort, null, null);
    }

    boolean isBuiltIn() {
        return function == null && aggregate == null;
    }

    /** Throws the engine's error if it does not take these arguments. */
    Type resultType(List<Scalar> arguments) {
        AggregateCall call = new AggregateCall(name, aggregate, arguments, false, null, List.of());
        return switch (sort) {
            case SCALAR ->
                (function == null ? Scalars.call(name, arguments) : Scalars.call(function, arguments)).type();
            case AGGREGATE -> EngineTypes.of(call);
            case WINDOW -> EngineTypes.of(new WindowCall(call, false, WindowFrame.DEFAULT));
        };
    }
}
