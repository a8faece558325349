package dev.sluice.internal.function.string;

import static java.util.Objects.requireNonNull;

import dev.sluice.internal.evaluate.Invocation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How to compile some string arguments of a call, such as a pattern and its flags. Those of the arguments that a call
 * leaves out are ignored. A kernel has at most one recipe.
 */
record Recipe<T>(Class<T> kind, List<Integer> arguments, Function<TextRow, T> compiler) {
    boolean isConstant(Invocation call) {
        for (int index : arguments) {
            if (index < call.argumentCount() && !call.isConstant(index)) {
                return false;
            }
        }
        return true;
    }

    /** What was last compiled for one call, and from what. One thread. */
    static final class Cache {
        private List<byte[]> sources = List.of();
        private @Nullable Object value;

        <T> T get(Recipe<T> recipe, TextRow row) {
            List<byte[]> current = new ArrayList<>(recipe.arguments.size());
            boolean same = value != null;
            for (int index : recipe.arguments) {
                byte[] source = index < row.argumentCount() ? row.bytes(index) : new byte[0];
                same = same && Arrays.equals(source, sources.get(current.size()));
                current.add(source);
            }
            if (!same) {
                value = recipe.compiler.apply(row);
                sources = current;
            }
            return recipe.kind.cast(requireNonNull(value));
        }
    }
}
