package dev.sluice.internal.function;

import static dev.sluice.error.ErrorCode.TOO_MANY_ROWS;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Coercions;
import dev.sluice.internal.function.kernel.Decimals;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.internal.memory.Bytes;
import dev.sluice.internal.vector.Layout;
import dev.sluice.internal.vector.Ordering;
import dev.sluice.type.Type;
import java.util.List;

/** The functions that compare values of any type and treat a null as more than unknown. */
final class Conditionals {
    private Conditionals() {}

    static Family family() {
        return new Family("Nulls and extremes")
                .add("nullif(a T, b T)", "T", "Null if `a = b`, or else `a`.", Conditionals::nullIf)
                .add(
                        "is_distinct_from(a T, b T)",
                        "BOOLEAN",
                        "`a <> b`, where null is a value like any other.",
                        distinctness(Comparison.NOT_EQUAL))
                .add(
                        "is_not_distinct_from(a T, b T)",
                        "BOOLEAN",
                        "`a = b`, where null is a value like any other.",
                        distinctness(Comparison.EQUAL))
                .add("greatest(value T, ...)", "T", "The largest value; null only if all are.", extreme(1))
                .add("least(value T, ...)", "T", "The smallest value; null only if all are.", extreme(-1))
                .add(
                        "single_value(value T, rows BIGINT)",
                        "T",
                        "The value of a subquery that gave so many rows. More than one is `TOO_MANY_ROWS`.",
                        Conditionals::singleValue);
    }

    private static Term singleValue(String name, List<Term> arguments) {
        Definition.requireCount(name, arguments, 2);
        if (!arguments.get(1).type().isInteger()) {
            throw Definition.mismatch(name, arguments);
        }
        return Term.call(name, arguments.get(0).type(), arguments, call -> {
            Register rows = call.argument(1);
            for (int row = 0; row < call.count(); row++) {
                if (!rows.isNull(row) && rows.longs()[row] > 1) {
                    throw new SluiceException(TOO_MANY_ROWS, "a subquery used as a value gave more than one row");
                }
                call.result().set(row, call.argument(0), row);
            }
        });
    }

    private static Term nullIf(String name, List<Term> arguments) {
        Definition.requireCount(name, arguments, 2);
        Type type = arguments.get(0).type();
        Coercions.common(arguments);
        // The operand is named once, so that nested calls do not double and a nondeterministic one is drawn once.
        return Term.call(name, type, arguments, call -> {
            Register value = call.argument(0);
            Register other = call.argument(1);
            Register result = call.result();
            for (int row = 0; row < call.count(); row++) {
                result.set(row, value, row);
                if (!value.isNull(row) && !other.isNull(row) && order(value, other, row) == 0) {
                    result.allowNulls()[row] = true;
                }
            }
        });
    }

    private static Definition distinctness(Comparison comparison) {
        Kernel kernel = call -> {
            comparison.apply(call);
            Register result = call.result();
            for (int row = 0; result.nulls() != null && row < call.count(); row++) {
                if (result.isNull(row)) {
                    boolean same =
                            call.argument(0).isNull(row) && call.argument(1).isNull(row);
                    result.longs()[row] = same == (comparison == Comparison.EQUAL) ? 1 : 0;
                }
            }
            result.clearNulls();
        };
        return (name, arguments) ->
                Term.call(name, Type.BOOLEAN, comparison.bind(name, arguments).arguments(), kernel);
    }

    private static Definition extreme(int direction) {
        Kernel kernel = call -> {
            Register best = call.result();
            for (int i = 0; i < call.argumentCount(); i++) {
                Register next = call.argument(i);
                for (int row = 0; row < call.count(); row++) {
                    if (i == 0
                            || best.isNull(row)
                            || (!next.isNull(row) && direction * Integer.signum(order(next, best, row)) > 0)) {
                        best.set(row, next, row);
                    }
                }
            }
        };
        return (name, arguments) -> {
            if (arguments.isEmpty()) {
                throw Definition.mismatch(name, arguments);
            }
            Type type = Coercions.common(arguments);
            return Term.call(
                    name,
                    type,
                    arguments.stream().map(value -> Coercions.to(type, value)).toList(),
                    kernel);
        };
    }

    /** Of two values that have a common type and are not null. */
    private static int order(Register left, Register right, int row) {
        if (left.type().isFloatingPoint() || right.type().isFloatingPoint()) {
            return Long.compare(Ordering.key(toDouble(left, row)), Ordering.key(toDouble(right, row)));
        }
        return Layout.of(left.type()) == Layout.BYTES
                ? Bytes.compare(left.longs()[row], left.ints()[row], right.longs()[row], right.ints()[row])
                : Comparison.order(left, right, row);
    }

    private static double toDouble(Register number, int row) {
        return number.type().isFloatingPoint()
                ? number.doubles()[row]
                : Decimals.get(number, row).doubleValue();
    }
}
