package dev.sluice.internal.function;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.NumericCasts;
import dev.sluice.type.Type;
import java.util.List;

/** Which types can be cast to which, and by what kernel. */
final class Casts {
    private Casts() {}

    static Term bind(Term value, Type target) {
        if (value.type().equals(target)) {
            return value;
        }
        return Term.call("cast", target, List.of(value), kernel(value.type(), target))
                .writtenAs(value.written());
    }

    private static Kernel kernel(Type from, Type to) {
        if (!from.isNumeric() || !to.isNumeric()) {
            throw new SluiceException(TYPE_MISMATCH, "there is no cast from " + from + " to " + to);
        }
        return NumericCasts.between(from, to);
    }
}
