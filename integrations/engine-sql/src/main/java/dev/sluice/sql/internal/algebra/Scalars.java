package dev.sluice.sql.internal.algebra;

import dev.sluice.expression.ScalarFunction;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Makes scalars, and looks into them. */
public final class Scalars {
    public static final Scalar TRUE = new Scalar.Literal(true, Type.BOOLEAN);
    public static final Scalar FALSE = new Scalar.Literal(false, Type.BOOLEAN);

    private Scalars() {}

    public static Scalar call(String function, Scalar... arguments) {
        return call(function, List.of(arguments));
    }

    /** Throws the engine's own error if it has no such function for these types. */
    public static Scalar call(String function, List<Scalar> arguments) {
        return new Scalar.Call(function, null, List.copyOf(arguments), EngineTypes.ofCall(function, null, arguments));
    }

    public static Scalar call(ScalarFunction function, List<Scalar> arguments) {
        String name = function.toString();
        return new Scalar.Call(name, function, List.copyOf(arguments), EngineTypes.ofCall(name, function, arguments));
    }

    /** The value itself, if it has the type already. */
    public static Scalar cast(Scalar value, Type type) {
        return value.type().equals(type) ? value : new Scalar.Cast(value, type, false);
    }

    public static Scalar and(Collection<Scalar> operands) {
        return chain("and", operands, TRUE);
    }

    public static Scalar or(Collection<Scalar> operands) {
        return chain("or", operands, FALSE);
    }

    /** Whether this calls the built-in function of that name. */
    public static boolean isCall(Scalar scalar, String function) {
        return scalar instanceof Scalar.Call call
                && call.definition() == null
                && call.function().equals(function);
    }

    /** The parts that must all be true, in order; none for TRUE. */
    public static List<Scalar> conjuncts(Scalar condition) {
        return operands("and", List.of(condition), TRUE);
    }

    public static List<Scalar> disjuncts(Scalar condition) {
        return operands("or", List.of(condition), FALSE);
    }

    /** The symbols that it refers to, outside its subqueries. */
    public static Set<Symbol> symbols(Scalar scalar) {
        Set<Symbol> found = new LinkedHashSet<>();
        contains(scalar, part -> {
            if (part instanceof Scalar.Reference reference) {
                found.add(reference.symbol());
            }
            return false;
        });
        return found;
    }

    /** Whether it or any part of it, outside its subqueries, passes the test. */
    public static boolean contains(Scalar scalar, Predicate<Scalar> test) {
        if (test.test(scalar)) {
            return true;
        }
        for (Scalar argument : scalar.arguments()) {
            if (contains(argument, test)) {
                return true;
            }
        }
        return false;
    }

    /** Replaces each part, arguments first, by one of the same type. It does not enter subqueries. */
    public static Scalar rewrite(Scalar scalar, UnaryOperator<Scalar> rule) {
        List<Scalar> arguments = new ArrayList<>();
        for (Scalar argument : scalar.arguments()) {
            arguments.add(rewrite(argument, rule));
        }
        return rule.apply(arguments.isEmpty() ? scalar : scalar.withArguments(arguments));
    }

    /** Replaces references to some symbols, outside its subqueries. */
    public static Scalar substitute(Scalar scalar, Map<Symbol, ? extends Scalar> values) {
        return rewrite(scalar, part -> {
            Scalar value = part instanceof Scalar.Reference reference ? values.get(reference.symbol()) : null;
            return value == null ? part : value;
        });
    }

    /** Whether it gives the same value however often it is computed, so that it may be moved or copied. */
    public static boolean isDeterministic(Scalar scalar) {
        return !contains(
                scalar,
                part -> isCall(part, "random")
                        || (part instanceof Scalar.Call call
                                && call.definition() != null
                                && !call.definition().isDeterministic()));
    }

    private static Scalar chain(String connective, Collection<Scalar> parts, Scalar neutral) {
        List<Scalar> operands = operands(connective, parts, neutral);
        return switch (operands.size()) {
            case 0 -> neutral;
            case 1 -> operands.get(0);
            default -> new Scalar.Call(connective, null, operands, Type.BOOLEAN);
        };
    }

    private static List<Scalar> operands(String connective, Collection<Scalar> parts, Scalar neutral) {
        List<Scalar> operands = new ArrayList<>();
        for (Scalar part : parts) {
            if (isCall(part, connective)) {
                operands.addAll(operands(connective, part.arguments(), neutral));
            } else if (!part.equals(neutral)) {
                operands.add(part);
            }
        }
        return operands;
    }
}
