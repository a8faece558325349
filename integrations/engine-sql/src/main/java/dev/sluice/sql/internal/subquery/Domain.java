package dev.sluice.sql.internal.subquery;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_SQL;

import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relation.Join;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.sql.internal.algebra.Symbols;
import dev.sluice.sql.internal.optimize.Movement;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The different values of the outer columns that a subquery reads. They come from a second run of the outer rows, which must
 * give every value that the first does, and may give more.
 */
record Domain(Relation outer, Set<Symbol> columns, Symbols symbols) {
    /** Each level of nesting can double a plan. */
    private static final int MAX_COPIED_STEPS = 1_000;

    /** One row for each, under new symbols. */
    Detached values() {
        Relation source = covering(outer, columns);
        if (stepsLeft(source, MAX_COPIED_STEPS) < 0) {
            throw new SluiceException(
                    UNSUPPORTED_SQL,
                    "a correlated subquery that must repeat more than " + MAX_COPIED_STEPS
                            + " steps of its query is not supported");
        }
        Map<Symbol, Symbol> copies = newCopies();
        Map<Symbol, Scalar> copied = new LinkedHashMap<>();
        copies.forEach((column, copy) -> copied.put(copy, column.reference()));
        return Detached.carrying(
                new Relation.Group(new Relation.Extend(source, copied), List.copyOf(copies.values()), Map.of()),
                copies);
    }

    Map<Symbol, Symbol> newCopies() {
        Map<Symbol, Symbol> copies = new LinkedHashMap<>();
        columns.forEach(column -> copies.put(column, symbols.next("outer_" + column.name(), column.type())));
        return copies;
    }

    /** Leaves out steps that choose rows by chance, and tables that only multiply them. */
    private static Relation covering(Relation relation, Set<Symbol> wanted) {
        boolean repeats = Repeatability.holds(relation, wanted);
        boolean multiplies = relation instanceof Join join && join.conditions().isEmpty();
        if (repeats && !multiplies) {
            return relation;
        }
        for (Relation input : inputsThatKeepTheirValues(relation)) {
            if (input.outputs().containsAll(wanted)) {
                return covering(input, wanted);
            }
        }
        if (repeats) {
            return relation;
        }
        if (relation instanceof Relation.Extend extend) {
            Map<Symbol, Scalar> computed = new LinkedHashMap<>(extend.columns());
            computed.keySet().retainAll(wanted);
            if (computed.values().stream().allMatch(Movement::isFree)) {
                Set<Symbol> read = new HashSet<>(wanted);
                computed.values().forEach(value -> read.addAll(Scalars.symbols(value)));
                read.retainAll(extend.input().outputs());
                return new Relation.Extend(covering(extend.input(), read), computed);
            }
        }
        throw new SluiceException(
                UNSUPPORTED_SQL,
                "this correlated subquery is not supported over values that may differ from run to run, as from random(),"
                        + " a LIMIT with ties or a sum of floating-point numbers");
    }

    /** The inputs whose columns come out of a step with no value, not even a null, that they did not have. */
    private static List<Relation> inputsThatKeepTheirValues(Relation step) {
        if (step instanceof Join join && join.kind() != Join.Kind.INNER) {
            return join.kind() == Join.Kind.FULL ? List.of() : List.of(join.left());
        }
        boolean addsValues = step instanceof Relation.SingleRow
                || step instanceof Relation.SetOperation
                || (step instanceof Relation.Group group && !group.isPlain());
        return addsValues ? List.of() : step.inputs();
    }

    private static int stepsLeft(Relation relation, int allowed) {
        int left = allowed - 1;
        for (Relation input : relation.inputs()) {
            left = left < 0 ? left : stepsLeft(input, left);
        }
        return left;
    }
}
