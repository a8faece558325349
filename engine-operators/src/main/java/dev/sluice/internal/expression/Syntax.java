package dev.sluice.internal.expression;

import static dev.sluice.error.ErrorCode.LIMIT_EXCEEDED;

import dev.sluice.error.SluiceException;
import dev.sluice.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression as it was written. No tree can be made that is past the limits here, so code that walks one may
 * recurse. Immutable.
 */
public sealed interface Syntax {
    int MAX_DEPTH = 1_024;

    /** A part that is used twice counts twice, so that no walk is exponential. */
    int MAX_SIZE = 1_000_000;

    default int depth() {
        return 0;
    }

    default int size() {
        return 1;
    }

    /** A column of the input. */
    record Column(String name) implements Syntax {}

    /** A value in the form that {@link Literals#normalize} gives. Only a null may lack a type. */
    record Literal(@Nullable Object value, @Nullable Type type) implements Syntax {}

    /** A value that each task supplies. */
    record Parameter(String name, Type type) implements Syntax {}

    /** A function that comes with its call and is not looked up by name. Only the binder knows what is in it. */
    interface Callee {}

    /** A function, an operator or a special form such as CASE, applied to arguments. */
    final class Call implements Syntax {
        private final String function;
        private final List<Syntax> arguments;
        private final @Nullable Type target;
        private final @Nullable Callee callee;
        private final int depth;
        private final int size;

        public Call(String function, List<Syntax> arguments, @Nullable Type target) {
            this(function, arguments, target, null);
        }

        public Call(String function, List<Syntax> arguments, @Nullable Type target, @Nullable Callee callee) {
            this.callee = callee;
            this.function = function;
            this.arguments = List.copyOf(arguments);
            this.target = target;
            int deepest = 1;
            long parts = 1;
            for (Syntax argument : arguments) {
                deepest = Math.max(deepest, argument.depth() + (continuesChain(argument) ? 0 : 1));
                parts += argument.size();
            }
            if (deepest > MAX_DEPTH) {
                throw new SluiceException(LIMIT_EXCEEDED, "expressions nest at most " + MAX_DEPTH + " deep");
            }
            if (parts > MAX_SIZE) {
                throw new SluiceException(LIMIT_EXCEEDED, "an expression has at most " + MAX_SIZE + " parts");
            }
            this.depth = deepest;
            this.size = (int) parts;
        }

        public String function() {
            return function;
        }

        /** The arguments in order. A chain of ANDs or of ORs comes as one list, however it was nested. */
        public List<Syntax> arguments() {
            List<Syntax> flat = new ArrayList<>();
            Deque<Syntax> pending = new ArrayDeque<>(arguments);
            while (!pending.isEmpty()) {
                Syntax next = pending.pop();
                if (continuesChain(next)) {
                    List<Syntax> links = ((Call) next).arguments;
                    for (int i = links.size() - 1; i >= 0; i--) {
                        pending.push(links.get(i));
                    }
                } else {
                    flat.add(next);
                }
            }
            return flat;
        }

        public @Nullable Callee callee() {
            return callee;
        }

        /** The type that a cast names. */
        public @Nullable Type target() {
            return target;
        }

        @Override
        public int depth() {
            return depth;
        }

        @Override
        public int size() {
            return size;
        }

        private boolean continuesChain(Syntax argument) {
            return argument instanceof Call call
                    && callee == null
                    && call.callee == null
                    && call.function.equals(function)
                    && (function.equals("and") || function.equals("or"));
        }
    }
}
