package dev.sluice.sql.internal.optimize;

import static dev.sluice.sql.internal.algebra.Scalars.isCall;

import dev.sluice.sql.internal.algebra.EngineTypes;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.type.Type;
import java.util.List;
import java.util.Set;

/** Says where a condition may go without changing an answer or raising an error that the query would not. */
public final class Movement {
    /** Null if any argument is. They fail only by overflow, a risk that is taken so that ordinary conditions can move. */
    private static final Set<String> STRICT = Set.of(
            "eq",
            "ne",
            "lt",
            "le",
            "gt",
            "ge",
            "not",
            "plus",
            "minus",
            "times",
            "negate",
            "abs",
            "like",
            "ilike",
            "substring",
            "substr",
            "left",
            "right",
            "length",
            "char_length",
            "upper",
            "lower",
            "trim",
            "ltrim",
            "rtrim",
            "append",
            "contains",
            "starts_with",
            "ends_with",
            "strpos",
            "position",
            "year",
            "quarter",
            "month",
            "week",
            "day",
            "hour",
            "minute",
            "dow",
            "extract",
            "date_part",
            "date_trunc",
            "round",
            "floor",
            "ceil",
            "field");

    private static final Set<String> NULL_TOLERANT = Set.of(
            "and",
            "or",
            "in",
            "case",
            "coalesce",
            "nullif",
            "is_null",
            "is_not_null",
            "is_distinct_from",
            "is_not_distinct_from",
            "greatest",
            "least",
            "concat");
    private static final Set<String> DIVISIONS = Set.of("divide", "modulo", "mod");

    private Movement() {}

    /** Whether it may be computed for rows that a join or another condition would have dropped first. */
    public static boolean isFree(Scalar scalar) {
        return Scalars.isDeterministic(scalar) && !Scalars.contains(scalar, Movement::mayFail);
    }

    /** Whether a condition is never true where all these columns are null, as they are in an outer join's extra rows. */
    static boolean rejectsNulls(Scalar condition, Set<Symbol> nulls) {
        if (isCall(condition, "and")) {
            return condition.arguments().stream().anyMatch(part -> rejectsNulls(part, nulls));
        }
        if (isCall(condition, "or")) {
            return condition.arguments().stream().allMatch(part -> rejectsNulls(part, nulls));
        }
        return isNull(isCall(condition, "is_not_null") ? condition.arguments().get(0) : condition, nulls);
    }

    private static boolean isNull(Scalar scalar, Set<Symbol> nulls) {
        if (scalar instanceof Scalar.Reference reference) {
            return nulls.contains(reference.symbol());
        }
        if (scalar instanceof Scalar.Cast
                || (isCall(scalar, "in") && scalar.arguments().size() > 1)) {
            return isNull(scalar.arguments().get(0), nulls);
        }
        return scalar instanceof Scalar.Call call
                && call.definition() == null
                && (STRICT.contains(call.function()) || DIVISIONS.contains(call.function()))
                && call.arguments().stream().anyMatch(argument -> isNull(argument, nulls));
    }

    /** Whether this one step can fail for some rows and not for others. */
    private static boolean mayFail(Scalar step) {
        if (step instanceof Scalar.Cast cast) {
            return !cast.lenient() && !widens(cast.value().type(), cast.type()) && !Conditions.isConstant(cast);
        }
        if (!(step instanceof Scalar.Call call)) {
            return false;
        }
        if (call.definition() == null
                && (STRICT.contains(call.function()) || NULL_TOLERANT.contains(call.function()))) {
            return false;
        }
        boolean divides = call.definition() == null && DIVISIONS.contains(call.function());
        return !Conditions.isConstant(divides ? call.arguments().get(1) : call);
    }

    private static boolean widens(Type from, Type to) {
        if (from.isNumeric() && to.isNumeric()) {
            return EngineTypes.common(List.of(from, to)).equals(to);
        }
        return to.equals(Type.VARCHAR) || !(from.equals(Type.VARCHAR) || to.isNumeric() || to.kind() == Type.Kind.LIST);
    }
}
