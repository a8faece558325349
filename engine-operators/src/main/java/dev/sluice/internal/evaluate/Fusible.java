package dev.sluice.internal.evaluate;

import dev.sluice.internal.vector.JavaValues;
import dev.sluice.internal.vector.Layout;
import dev.sluice.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Says which parts of a folded term a generated loop computes. Each of the others is an <em>input</em>, which is
 * evaluated for all rows beforehand. So a form that skips arguments is computed only if those it may skip have no
 * inputs but columns.
 */
public final class Fusible {
    /** The largest {@link Term#cost} of the terms of one loop. */
    public static final int MAX_COST = 64;

    private Fusible() {}

    /** Whether a loop holds values of a type, in one word each, or gives up at those that need more. */
    public static boolean isWord(Type type) {
        Layout layout = Layout.of(type);
        return layout == Layout.LONG || layout == Layout.DOUBLE || layout == Layout.WIDE_DECIMAL;
    }

    /** Whether a loop computes the top of a term, and would not undo its evaluation once for each dictionary entry. */
    public static boolean isWorthDeferring(Term term) {
        Set<String> columns = new HashSet<>();
        term.addColumnsTo(columns);
        return !isInput(term) && (columns.size() > 1 || (columns.size() == 1 && readsOnlyColumns(term)));
    }

    /** Whether a loop computes all of a term from its columns, in place of several passes. */
    static boolean isWorthALoop(Term term) {
        return term.arguments().stream()
                        .anyMatch(argument -> !argument.arguments().isEmpty())
                && readsOnlyColumns(term);
    }

    /** The same term with a replacement for each input. */
    public static Term replaceInputs(Term term, UnaryOperator<Term> replacement) {
        return isInput(term)
                ? replacement.apply(term)
                : term.withArguments(term.arguments().stream()
                        .map(argument -> replaceInputs(argument, replacement))
                        .toList());
    }

    private static boolean isInput(Term term) {
        if (!isOperation(term)) {
            return true;
        }
        List<Term> arguments = term.arguments();
        for (int i = 1; term.form() != Term.Form.CALL && i < arguments.size(); i++) {
            if (!readsOnlyColumns(arguments.get(i))) {
                return true;
            }
        }
        return false;
    }

    private static boolean readsOnlyColumns(Term term) {
        return term.form() == Term.Form.COLUMN
                || (isOperation(term) && term.arguments().stream().allMatch(Fusible::readsOnlyColumns));
    }

    private static boolean isOperation(Term term) {
        boolean ofWords = isWord(term.type());
        for (Term operand : term.operands()) {
            ofWords &= isWord(operand.type());
        }
        return ofWords
                && switch (term.form()) {
                    case CONSTANT -> fitsWord(term);
                    case AND, OR, CASE, COALESCE -> true;
                    case CALL -> term.isBuiltIn() && isKnownCall(term);
                    case COLUMN, PARAMETER, IN -> false;
                };
    }

    private static boolean fitsWord(Term constant) {
        Object value = constant.value();
        return value == null
                || Layout.of(constant.type()) != Layout.WIDE_DECIMAL
                || JavaValues.unscaled(constant.type(), value).bitLength() < Long.SIZE;
    }

    private static boolean isKnownCall(Term call) {
        return switch (call.name()) {
            case "plus", "minus", "times", "divide" -> isOfNumbers(call);
            case "sqrt", "abs", "negate" -> isOfNumbers(call) && call.type().isFloatingPoint();
            case "modulo" -> isOfNumbers(call) && !call.type().isFloatingPoint();
            case "cast" -> isOfNumbers(call) && widens(call.arguments().get(0).type(), call.type());
            default -> Term.TESTS.contains(call.name());
        };
    }

    private static boolean isOfNumbers(Term call) {
        return call.type().isNumeric()
                && !call.type().equals(Type.REAL)
                && call.arguments().stream()
                        .allMatch(argument -> argument.type().isNumeric());
    }

    private static boolean widens(Type from, Type to) {
        return to.isFloatingPoint()
                ? from.scale() <= Layout.SHORT_DECIMAL_DIGITS
                : !from.isFloatingPoint() && from.scale() <= to.scale();
    }
}
