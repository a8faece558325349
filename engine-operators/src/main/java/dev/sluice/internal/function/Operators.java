package dev.sluice.internal.function;

import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.internal.function.kernel.Family;
import dev.sluice.internal.function.kernel.Kernels;
import dev.sluice.type.Type;
import java.util.List;

/** The functions behind the methods of an expression: arithmetic, comparison, logic and choice. */
final class Operators {
    private static final String NUMBER = "number";
    private static final String BOOLEAN = "BOOLEAN";

    private Operators() {}

    static Family family() {
        return new Family("Operators")
                .add("plus(a number, b number)", NUMBER, "`a + b`", Arithmetic.PLUS)
                .add("minus(a number, b number)", NUMBER, "`a - b`", Arithmetic.MINUS)
                .add("times(a number, b number)", NUMBER, "`a * b`", Arithmetic.TIMES)
                .add("divide(a number, b number)", NUMBER, "`a / b`, truncated for integers", Arithmetic.DIVIDE)
                .add("modulo(a number, b number)", NUMBER, "`a % b`, with the sign of `a`", Arithmetic.MODULO)
                .alias("mod", "modulo")
                .add("negate(a number)", NUMBER, "`-a`", Arithmetic::negate)
                .add("eq(a T, b T)", BOOLEAN, "`a = b`", Comparison.EQUAL)
                .add("ne(a T, b T)", BOOLEAN, "`a <> b`", Comparison.NOT_EQUAL)
                .add("lt(a T, b T)", BOOLEAN, "`a < b`", Comparison.LESS)
                .add("le(a T, b T)", BOOLEAN, "`a <= b`", Comparison.LESS_OR_EQUAL)
                .add("gt(a T, b T)", BOOLEAN, "`a > b`", Comparison.GREATER)
                .add("ge(a T, b T)", BOOLEAN, "`a >= b`", Comparison.GREATER_OR_EQUAL)
                .add("in(a T, member T, ...)", BOOLEAN, "`a IN (member, ...)`", SpecialForms::bindIn)
                .add("is_null(a T)", BOOLEAN, "`a IS NULL`", nullTest(true))
                .add("is_not_null(a T)", BOOLEAN, "`a IS NOT NULL`", nullTest(false))
                .add("not(a)", List.of(Type.BOOLEAN), Type.BOOLEAN, "`NOT a`", Kernels.ofLong(flag -> flag ^ 1))
                .add("and(a BOOLEAN, ...)", BOOLEAN, "`a AND ...`", SpecialForms.connective(Term.Form.AND))
                .add("or(a BOOLEAN, ...)", BOOLEAN, "`a OR ...`", SpecialForms.connective(Term.Form.OR))
                .add(
                        "case(condition BOOLEAN, value T, ..., otherwise T)",
                        "T",
                        "The value after the first true condition, or else `otherwise`, which may be left out.",
                        SpecialForms::bindCase)
                .add("coalesce(value T, ...)", "T", "The first value that is not null.", SpecialForms::bindCoalesce);
    }

    private static Definition nullTest(boolean trueForNull) {
        Kernel kernel = call -> {
            Register result = call.result();
            long[] flags = result.longs();
            for (int i = 0; i < call.count(); i++) {
                flags[i] = result.isNull(i) == trueForNull ? 1 : 0;
            }
            result.clearNulls();
        };
        return (name, arguments) -> {
            Definition.requireCount(name, arguments, 1);
            return Term.call(name, Type.BOOLEAN, arguments, kernel);
        };
    }
}
