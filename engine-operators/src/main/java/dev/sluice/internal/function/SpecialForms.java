package dev.sluice.internal.function;

import static dev.sluice.error.ErrorCode.TYPE_MISMATCH;

import dev.sluice.error.SluiceException;
import dev.sluice.internal.evaluate.Term;
import dev.sluice.internal.function.kernel.Coercions;
import dev.sluice.internal.function.kernel.Definition;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Binds the expressions that do not evaluate every argument for every row. */
final class SpecialForms {
    private SpecialForms() {}

    /** Whether a function takes a condition at a place among its arguments. */
    static boolean isCondition(String function, int index, int count) {
        return switch (function) {
            case "and", "or", "not" -> true;
            case "case" -> index % 2 == 0 && index < count - 1;
            default -> false;
        };
    }

    static Definition connective(Term.Form form) {
        return (name, operands) -> {
            operands.forEach(SpecialForms::requireCondition);
            return join(form, operands);
        };
    }

    static Term bindCase(String name, List<Term> arguments) {
        if (arguments.size() < 2) {
            throw Definition.mismatch(name, arguments);
        }
        List<Term> values = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            if (isCondition(name, i, arguments.size())) {
                requireCondition(arguments.get(i));
            } else {
                values.add(arguments.get(i));
            }
        }
        Type type = Coercions.common(values);
        List<Term> coerced = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i++) {
            Term argument = arguments.get(i);
            coerced.add(isCondition(name, i, arguments.size()) ? argument : Coercions.to(type, argument));
        }
        if (arguments.size() % 2 == 0) {
            coerced.add(Term.constant(null, type));
        }
        return Term.special(Term.Form.CASE, type, coerced);
    }

    static Term bindCoalesce(String name, List<Term> arguments) {
        if (arguments.isEmpty()) {
            throw Definition.mismatch(name, arguments);
        }
        Type type = Coercions.common(arguments);
        return Term.special(
                Term.Form.COALESCE,
                type,
                arguments.stream().map(value -> Coercions.to(type, value)).toList());
    }

    /** The constants and parameters become one list to search; each other member is compared in turn. */
    static Term bindIn(String name, List<Term> arguments) {
        if (arguments.isEmpty()) {
            throw Definition.mismatch(name, arguments);
        }
        boolean inexact = Coercions.common(arguments).isFloatingPoint();
        Term operand = inexact ? Coercions.toFloatingPoint(arguments.get(0)) : arguments.get(0);
        List<Term> listed = new ArrayList<>(List.of(operand));
        List<Term> alternatives = new ArrayList<>();
        for (Term member : arguments.subList(1, arguments.size())) {
            if (member.form() == Term.Form.CONSTANT || member.form() == Term.Form.PARAMETER) {
                listed.add(member);
            } else {
                alternatives.add(Comparison.EQUAL.bind("eq", List.of(operand, member)));
            }
        }
        if (listed.size() > 1) {
            alternatives.add(0, Term.special(Term.Form.IN, Type.BOOLEAN, listed));
        }
        return join(Term.Form.OR, alternatives);
    }

    private static Term join(Term.Form connective, List<Term> operands) {
        return switch (operands.size()) {
            case 0 -> Term.constant(connective == Term.Form.AND, Type.BOOLEAN);
            case 1 -> operands.get(0);
            default -> Term.special(connective, Type.BOOLEAN, operands);
        };
    }

    private static void requireCondition(Term term) {
        if (!term.type().equals(Type.BOOLEAN)) {
            throw new SluiceException(TYPE_MISMATCH, "a condition must be BOOLEAN, but " + term + " is " + term.type());
        }
    }
}
