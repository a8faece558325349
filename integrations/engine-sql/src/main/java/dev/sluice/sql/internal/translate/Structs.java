package dev.sluice.sql.internal.translate;

import static dev.sluice.sql.internal.algebra.Scalars.call;

import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Makes structs, and takes them apart. */
final class Structs {
    private Structs() {}

    static Scalar of(List<Scalar> values) {
        return of(IntStream.range(0, values.size()).mapToObj(i -> "f" + (i + 1)).toList(), values);
    }

    static Scalar of(List<String> names, List<Scalar> values) {
        List<Scalar> arguments = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            arguments.add(Literals.text(names.get(i)));
            arguments.add(values.get(i));
        }
        return call("struct", arguments);
    }

    /** Whether it is a row written out, as in {@code (a, b)}, and so never null itself. */
    static boolean isWritten(Scalar value) {
        return Scalars.isCall(value, "struct");
    }

    /** The field at an index from 0. */
    static Scalar field(Scalar struct, int index) {
        return isWritten(struct)
                ? struct.arguments().get(2 * index + 1)
                : call("field", struct, Literals.text(struct.type().fields().name(index)));
    }

    static List<Scalar> fields(Scalar struct) {
        return IntStream.range(0, struct.type().fields().size())
                .mapToObj(i -> field(struct, i))
                .toList();
    }
}
