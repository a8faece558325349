package dev.sluice.internal.function.kernel;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.expression.Syntax;
import dev.sluice.internal.expression.SyntaxText;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A function: from its arguments it chooses a result type and a kernel, or throws {@code TYPE_MISMATCH}. */
@FunctionalInterface
public interface Definition extends Syntax.Callee {
    Term bind(String name, List<Term> arguments);

    /** A function of one signature, to which numeric arguments are widened. */
    static Definition of(List<Type> parameters, Type result, Kernel kernel) {
        return (name, arguments) -> {
            requireCount(name, arguments, parameters.size());
            List<Term> widened = new ArrayList<>();
            for (int i = 0; i < parameters.size(); i++) {
                Type parameter = parameters.get(i);
                if (!Coercions.fits(parameter, arguments.get(i))) {
                    throw mismatch(name, arguments);
                }
                widened.add(Coercions.to(parameter, arguments.get(i)));
            }
            return Term.call(name, result, widened, kernel);
        };
    }

    /** The same function, which is called anew for each row and each use. */
    default Definition nondeterministic() {
        return (name, arguments) -> bind(name, arguments).nondeterministic();
    }

    static void requireCount(String name, List<Term> arguments, int count) {
        if (arguments.size() != count) {
            throw mismatch(name, arguments);
        }
    }

    static SluiceException mismatch(String name, List<Term> arguments) {
        String types = arguments.stream().map(term -> term.type().toString()).collect(Collectors.joining(", "));
        return new SluiceException(TYPE_MISMATCH, name + " does not take (" + SyntaxText.shortened(types) + ")");
    }
}
