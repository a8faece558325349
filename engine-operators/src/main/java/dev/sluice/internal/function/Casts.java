package dev.sluice.internal.function;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.NumericCasts;
import dev.sluice.internal.function.kernel.TemporalCasts;
import dev.sluice.internal.function.time.TemporalText;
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

    /** A TRY_CAST. One element that is refused makes its whole list null. */
    static Term bindLeniently(Term value, Type target) {
        if (value.type().equals(target)) {
            return value;
        }
        Kernel strict = kernel(value.type(), target);
        return Term.call("try_cast", target, List.of(value), call -> call.applyLeniently(strict));
    }

    private static Kernel kernel(Type from, Type to) {
        if (from.kind() == Type.Kind.LIST && to.kind() == Type.Kind.LIST) {
            return ScalarCasts.ofLists(kernel(from.element(), to.element()), to.element());
        }
        Kernel scalar = ScalarCasts.between(from, to);
        if (scalar != null) {
            return scalar;
        }
        boolean text = from.equals(Type.VARCHAR) || to.equals(Type.VARCHAR);
        Kernel temporal = text ? TemporalText.between(from, to) : TemporalCasts.between(from, to);
        if (temporal != null) {
            return temporal;
        }
        if (!from.isNumeric() || !to.isNumeric()) {
            throw new SluiceException(TYPE_MISMATCH, "there is no cast from " + from + " to " + to);
        }
        return NumericCasts.between(from, to);
    }
}
