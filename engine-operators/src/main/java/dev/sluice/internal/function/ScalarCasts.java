package dev.sluice.internal.function;

import static dev.sluice.type.Type.BINARY;
import static dev.sluice.type.Type.BOOLEAN;
import static dev.sluice.type.Type.VARCHAR;

import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.function.kernel.Kernels;
import dev.sluice.internal.function.string.BinaryFunctions;
import dev.sluice.internal.function.string.TextParsing;
import dev.sluice.internal.function.string.TextPrinting;
import dev.sluice.internal.vector.ArrayBuilder;
import dev.sluice.internal.vector.ArrayVector;
import dev.sluice.internal.vector.FlatVector;
import dev.sluice.internal.vector.Rows;
import dev.sluice.type.Type;
import org.jspecify.annotations.Nullable;

/** The casts of text, bytes and booleans, and those of lists element by element. */
final class ScalarCasts {
    private static final int ELEMENTS_AT_ONCE = 4_096;

    private ScalarCasts() {}

    /** Null if there is no such cast here. */
    static @Nullable Kernel between(Type from, Type to) {
        if (from.equals(VARCHAR)) {
            return fromText(to);
        }
        if (to.equals(VARCHAR)) {
            if (from.isNumeric() || from.equals(BOOLEAN)) {
                return TextPrinting.of(from);
            }
            return from.equals(BINARY) ? BinaryFunctions.TO_TEXT : null;
        }
        if (from.equals(BOOLEAN) && to.isInteger()) {
            return Kernels.ofLong(flag -> flag);
        }
        return from.isInteger() && to.equals(BOOLEAN) ? Kernels.ofLong(number -> number != 0 ? 1 : 0) : null;
    }

    static Kernel ofLists(Kernel elementCast, Type elementType) {
        return call -> {
            Register lists = call.argument(0);
            try (ArrayBuilder out = (ArrayBuilder) call.newBuilder()) {
                for (int row = 0; row < call.count(); row++) {
                    if (lists.isNull(row)) {
                        out.appendNull();
                        continue;
                    }
                    ArrayVector source = (ArrayVector) lists.vectors()[row];
                    int end = source.startAt(lists.ints()[row] + 1);
                    for (int at = source.startAt(lists.ints()[row]); at < end; ) {
                        int count = Math.min(end - at, ELEMENTS_AT_ONCE);
                        try (FlatVector cast = call.applyTo(
                                elementCast, source.elements(), Rows.range(at, count), count, elementType)) {
                            out.elements().append(cast, Rows.all(count), count);
                        }
                        at += count;
                    }
                    out.endList();
                }
                call.setResult(out.build());
            }
        };
    }

    private static @Nullable Kernel fromText(Type to) {
        if (to.isNumeric()) {
            return to.isFloatingPoint() ? TextParsing::toFloatingPoint : TextParsing::toExact;
        }
        if (to.equals(BOOLEAN)) {
            return TextParsing::toBoolean;
        }
        return to.equals(BINARY) ? BinaryFunctions.FROM_TEXT : null;
    }
}
