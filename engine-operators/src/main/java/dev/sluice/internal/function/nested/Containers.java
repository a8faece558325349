package dev.sluice.internal.function.nested;

import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Types a function whose first argument, a list or a map, decides the types of the others and of the result. */
final class Containers {
    private Containers() {}

    static Definition definition(
            Type.Kind kind, Function<Type, List<Type>> others, UnaryOperator<Type> result, Kernel kernel) {
        return (name, arguments) -> {
            if (arguments.isEmpty() || arguments.get(0).type().kind() != kind) {
                throw Definition.mismatch(name, arguments);
            }
            Type container = arguments.get(0).type();
            List<Type> parameters = new ArrayList<>(others.apply(container));
            parameters.add(0, container);
            return Definition.of(parameters, result.apply(container), kernel).bind(name, arguments);
        };
    }
}
