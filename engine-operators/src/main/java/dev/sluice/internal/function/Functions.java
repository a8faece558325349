package dev.sluice.internal.function;

import static dev.sluice.error.ErrorCode.INVALID_ARGUMENT;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Kernel;
import dev.sluice.internal.evaluate.Register;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.text.Names;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Every built-in function, operator and special form, by name. A new function is one more entry. */
final class Functions {
    private static final Map<String, Definition> BY_NAME = Map.ofEntries(
            Map.entry("plus", Arithmetic.PLUS),
            Map.entry("minus", Arithmetic.MINUS),
            Map.entry("times", Arithmetic.TIMES),
            Map.entry("divide", Arithmetic.DIVIDE),
            Map.entry("modulo", Arithmetic.MODULO),
            Map.entry("negate", Arithmetic::negate),
            Map.entry("eq", Comparison.EQUAL),
            Map.entry("ne", Comparison.NOT_EQUAL),
            Map.entry("lt", Comparison.LESS),
            Map.entry("le", Comparison.LESS_OR_EQUAL),
            Map.entry("gt", Comparison.GREATER),
            Map.entry("ge", Comparison.GREATER_OR_EQUAL),
            Map.entry("not", Definition.of(List.of(Type.BOOLEAN), Type.BOOLEAN, Kernels.ofLong(flag -> flag ^ 1))),
            Map.entry("is_null", nullTest(true)),
            Map.entry("is_not_null", nullTest(false)),
            Map.entry("and", SpecialForms.connective(Term.Form.AND)),
            Map.entry("or", SpecialForms.connective(Term.Form.OR)),
            Map.entry("case", SpecialForms::bindCase),
            Map.entry("coalesce", SpecialForms::bindCoalesce),
            Map.entry("in", SpecialForms::bindIn));

    private Functions() {}

    static Term bind(String name, List<Term> arguments) {
        Definition definition = BY_NAME.get(name);
        if (definition == null) {
            throw new SluiceException(
                    INVALID_ARGUMENT, Names.notFound("function", name, new TreeSet<>(BY_NAME.keySet())));
        }
        return definition.bind(name, arguments);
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
