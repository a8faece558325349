package dev.sluice.sql.internal.subquery;

import static dev.sluice.sql.internal.algebra.Relations.concat;
import static dev.sluice.sql.internal.algebra.Scalars.isCall;

import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.optimize.Movement;
import dev.sluice.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * What is true of every row for which a part of an expression is computed. A join computes a subquery ahead of its expression, and
 * keeps to these rows so that a branch that is not taken raises no error.
 */
record Reach(List<Scalar> conditions) {
    static final Reach ALWAYS = new Reach(List.of());

    /** The reach of the argument of a call that comes after these. */
    Reach next(Scalar call, List<Scalar> earlier) {
        List<Scalar> more = new ArrayList<>();
        for (int i = 0; i < earlier.size(); i++) {
            Scalar argument = earlier.get(i);
            if (isCall(call, "case") && i % 2 == 0) {
                more.add(i == earlier.size() - 1 ? argument : differs(argument, Scalars.TRUE));
            } else if (isCall(call, "or") || isCall(call, "and")) {
                more.add(differs(argument, isCall(call, "or") ? Scalars.TRUE : Scalars.FALSE));
            } else if (isCall(call, "coalesce")) {
                more.add(new Scalar.Call("is_null", null, List.of(argument), Type.BOOLEAN));
            }
        }
        more.removeIf(condition -> !Scalars.isDeterministic(condition));
        return new Reach(concat(conditions, more));
    }

    /** The same value within reach. One that can fail is null elsewhere. */
    Scalar guard(Scalar value) {
        return conditions.isEmpty() || Movement.isFree(value)
                ? value
                : Scalars.call("case", Scalars.and(conditions), value);
    }

    List<Scalar> guard(List<Scalar> values) {
        return values.stream().map(this::guard).toList();
    }

    private static Scalar differs(Scalar condition, Scalar truth) {
        return new Scalar.Call("is_distinct_from", null, List.of(condition, truth), Type.BOOLEAN);
    }
}
