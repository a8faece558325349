package dev.sluice.sql.internal.optimize;

import static dev.sluice.sql.internal.algebra.Scalars.isCall;

import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings a condition into the one form that other rewrites, and the engine's scans, look for. */
public final class Conditions {
    private static final Map<String, String> MIRRORED =
            Map.of("eq", "eq", "ne", "ne", "lt", "gt", "le", "ge", "gt", "lt", "ge", "le");
    private static final Map<String, String> OPPOSITE = Map.of(
            "eq",
            "ne",
            "ne",
            "eq",
            "lt",
            "ge",
            "le",
            "gt",
            "gt",
            "le",
            "ge",
            "lt",
            "is_null",
            "is_not_null",
            "is_not_null",
            "is_null");

    private Conditions() {}

    /** The parts that must all be true. Constants come last in comparisons, and what all arms of an OR share is a part. */
    public static List<Scalar> normalize(Scalar condition) {
        return Scalars.conjuncts(Scalars.rewrite(condition, Conditions::simplify));
    }

    static boolean isComparison(Scalar scalar) {
        return scalar instanceof Scalar.Call call && call.definition() == null && MIRRORED.containsKey(call.function());
    }

    static boolean isConstant(Scalar scalar) {
        return Scalars.symbols(scalar).isEmpty() && Scalars.isDeterministic(scalar);
    }

    /** The column that a condition compares with constants, if that is all it does. */
    static @Nullable Symbol testedColumn(Scalar condition) {
        List<Scalar> arguments = condition.arguments();
        return (isComparison(condition) || isCall(condition, "in"))
                        && arguments.get(0) instanceof Scalar.Reference reference
                        && arguments.stream().skip(1).allMatch(Conditions::isConstant)
                ? reference.symbol()
                : null;
    }

    /** The two columns of one type that a condition says are equal; otherwise none. */
    static List<Symbol> equalColumns(Scalar condition) {
        return isCall(condition, "eq")
                        && condition.arguments().get(0) instanceof Scalar.Reference first
                        && condition.arguments().get(1) instanceof Scalar.Reference second
                        && (first.type().equals(second.type())
                                || (first.type().isInteger() && second.type().isInteger()))
                ? List.of(first.symbol(), second.symbol())
                : List.of();
    }

    /** What an OR demands of some columns alone, which is TRUE unless each of its arms demands something. */
    static Scalar impliedFor(Set<Symbol> columns, Scalar disjunction) {
        Set<Scalar> arms = new LinkedHashSet<>();
        for (Scalar arm : Scalars.disjuncts(disjunction)) {
            List<Scalar> parts = new ArrayList<>();
            for (Scalar part : Scalars.conjuncts(arm)) {
                boolean isOwn = columns.containsAll(Scalars.symbols(part)) && Movement.isFree(part);
                parts.add(isOwn ? part : isCall(part, "or") ? impliedFor(columns, part) : Scalars.TRUE);
            }
            arms.add(Scalars.and(parts));
        }
        return arms.contains(Scalars.TRUE) ? Scalars.TRUE : Scalars.or(arms);
    }

    private static Scalar simplify(Scalar scalar) {
        if (isCall(scalar, "and")) {
            return scalar.arguments().contains(Scalars.FALSE) ? Scalars.FALSE : Scalars.and(scalar.arguments());
        }
        if (isCall(scalar, "or")) {
            return scalar.arguments().contains(Scalars.TRUE) ? Scalars.TRUE : factor(Scalars.disjuncts(scalar));
        }
        if (isCall(scalar, "not")
                && scalar.arguments().get(0) instanceof Scalar.Call call
                && call.definition() == null) {
            String opposite = OPPOSITE.get(call.function());
            return opposite != null
                    ? test(opposite, call.arguments())
                    : isCall(call, "not") ? call.arguments().get(0) : scalar;
        }
        return scalar instanceof Scalar.Call call && isComparison(call) ? compare(call) : scalar;
    }

    private static Scalar compare(Scalar.Call call) {
        Scalar first = call.arguments().get(0);
        Scalar second = call.arguments().get(1);
        // This is how an arm of a UNION that a constant column labels drops out.
        if (first instanceof Scalar.Literal one
                && one.value() instanceof String text
                && second instanceof Scalar.Literal other
                && other.value() instanceof String otherText
                && (isCall(call, "eq") || isCall(call, "ne"))) {
            return text.equals(otherText) == isCall(call, "eq") ? Scalars.TRUE : Scalars.FALSE;
        }
        boolean swaps = (first instanceof Scalar.Reference one && second instanceof Scalar.Reference other)
                ? one.symbol().id() > other.symbol().id()
                : isConstant(first) && !isConstant(second);
        return swaps ? test(Objects.requireNonNull(MIRRORED.get(call.function())), List.of(second, first)) : call;
    }

    private static Scalar factor(List<Scalar> arms) {
        if (arms.size() < 2) {
            return Scalars.or(arms);
        }
        Set<Scalar> shared = new LinkedHashSet<>(Scalars.conjuncts(arms.get(0)));
        arms.forEach(arm -> shared.retainAll(new HashSet<>(Scalars.conjuncts(arm))));
        shared.removeIf(part -> !Movement.isFree(part));
        List<Scalar> rests = arms.stream()
                .map(arm -> Scalars.and(Scalars.conjuncts(arm).stream()
                        .filter(part -> !shared.contains(part))
                        .toList()))
                .toList();
        return Scalars.and(rests.contains(Scalars.TRUE) ? shared : Relations.concat(shared, List.of(asList(rests))));
    }

    /** Makes one IN of equalities that all test the same value. */
    private static Scalar asList(List<Scalar> arms) {
        List<Scalar> members = new ArrayList<>();
        for (Scalar arm : arms) {
            List<Scalar> arguments = arm.arguments();
            if (!(isCall(arm, "eq") || isCall(arm, "in"))
                    || !arguments.get(0).equals(arms.get(0).arguments().get(0))
                    || !Scalars.isDeterministic(arm)
                    || !arguments.stream()
                            .skip(1)
                            .allMatch(member ->
                                    isPlainMember(member, arguments.get(0).type()))) {
                return Scalars.or(arms);
            }
            members.addAll(arguments.subList(members.isEmpty() ? 0 : 1, arguments.size()));
        }
        return test("in", members);
    }

    /** A list is compared in one type, which must not be coarser than that of any one equality. */
    private static boolean isPlainMember(Scalar member, Type tested) {
        return isConstant(member)
                && (member.type().equals(tested)
                        || (tested.isNumeric() && member.type().isInteger()));
    }

    private static Scalar test(String function, List<Scalar> arguments) {
        return new Scalar.Call(function, null, arguments, Type.BOOLEAN);
    }
}
