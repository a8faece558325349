package dev.sluice.sql.internal.subquery;

import static dev.sluice.error.ErrorCode.UNSUPPORTED_SQL;
import static dev.sluice.sql.internal.algebra.Relations.concat;

import dev.sluice.error.SluiceException;
import dev.sluice.sql.internal.algebra.Query;
import dev.sluice.sql.internal.algebra.Relation;
import dev.sluice.sql.internal.algebra.Relation.Join;
import dev.sluice.sql.internal.algebra.Relations;
import dev.sluice.sql.internal.algebra.Scalar;
import dev.sluice.sql.internal.algebra.Scalars;
import dev.sluice.sql.internal.algebra.Symbol;
import dev.sluice.sql.internal.algebra.Symbols;
import dev.sluice.sql.internal.optimize.Movement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Turns every subquery and lateral join into plain joins, innermost first. While one is being removed, the columns of queries
 * further out are as good as constants; their turn comes later.
 */
public final class Subqueries {
    private final Symbols symbols;
    private final Correlations correlations = new Correlations();

    private Subqueries(Symbols symbols) {
        this.symbols = symbols;
    }

    public static Query remove(Query query) {
        return query.with(new Subqueries(query.symbols()).remove(query.relation()));
    }

    private Relation remove(Relation relation) {
        List<Relation> inputs = new ArrayList<>();
        for (Relation input : relation.inputs()) {
            inputs.add(remove(input));
        }
        Relation step = relation.with(inputs, scalar -> Scalars.rewrite(scalar, this::removeWithin));
        if (step instanceof Join join) {
            return join(join);
        }
        if (Relations.scalars(step).stream().noneMatch(Subqueries::hasSubquery)) {
            return step;
        }
        if (step instanceof Relation.Filter filter) {
            return filter(filter.input(), Scalars.conjuncts(filter.condition()));
        }
        OuterRows rows = outerRows(inputs.get(0));
        Relation replaced = step.with(inputs, rows::replace);
        return Relations.mapInputs(replaced, input -> rows.relation());
    }

    private Scalar removeWithin(Scalar scalar) {
        if (scalar instanceof Scalar.Exists exists) {
            return new Scalar.Exists(remove(exists.query()));
        }
        if (scalar instanceof Scalar.Single single) {
            return new Scalar.Single(remove(single.query()), single.column());
        }
        return scalar instanceof Scalar.Any any
                ? new Scalar.Any(any.arguments(), any.comparison(), remove(any.query()), any.columns())
                : scalar;
    }

    /** Plain conditions go first, unless they can fail and a subquery may be their guard. */
    private Relation filter(Relation input, List<Scalar> conditions) {
        List<Scalar> plain = new ArrayList<>();
        List<Scalar> rest = new ArrayList<>();
        for (Scalar condition : conditions) {
            boolean goesFirst = !hasSubquery(condition) && (rest.isEmpty() || Movement.isFree(condition));
            (goesFirst ? plain : rest).add(condition);
        }
        OuterRows rows = outerRows(Relations.filter(input, plain));
        rest.forEach(rows::keep);
        return rows.relation();
    }

    private Relation join(Join join) {
        if (join.conditions().stream().noneMatch(Subqueries::hasSubquery)) {
            return lateral(join);
        }
        if (join.kind() == Join.Kind.INNER) {
            return filter(lateral(new Join(join.kind(), join.left(), join.right(), List.of())), join.conditions());
        }
        Set<Symbol> ofLeft = new HashSet<>(join.left().outputs());
        Set<Symbol> ofRight = new HashSet<>(join.right().outputs());
        Predicate<Scalar> readsBoth =
                part -> part instanceof Scalar.Subquery && reads(part, ofLeft) && reads(part, ofRight);
        if (!Scalars.contains(Scalars.and(join.conditions()), readsBoth)) {
            OuterRows left = outerRows(join.left());
            OuterRows right = outerRows(join.right());
            Relation replaced =
                    join.with(join.inputs(), condition -> replaceOnEitherSide(condition, ofLeft, left, right));
            return lateral((Join) replaced.with(List.of(left.relation(), right.relation()), scalar -> scalar));
        }
        if (join.kind() == Join.Kind.FULL) {
            throw new SluiceException(
                    UNSUPPORTED_SQL,
                    "a subquery that reads both sides of a FULL JOIN is not supported in its condition");
        }
        return lateral(new Join(join.kind(), join.left(), filter(join.right(), join.conditions()), List.of()));
    }

    private Scalar replaceOnEitherSide(Scalar scalar, Set<Symbol> ofLeft, OuterRows left, OuterRows right) {
        if (scalar instanceof Scalar.Subquery) {
            return (reads(scalar, ofLeft) ? left : right).replace(scalar);
        }
        return scalar.withArguments(scalar.arguments().stream()
                .map(argument -> replaceOnEitherSide(argument, ofLeft, left, right))
                .toList());
    }

    private Relation lateral(Join join) {
        Set<Symbol> outer = correlations.between(join.left(), join.right());
        if (outer.isEmpty()) {
            return join;
        }
        Detached right =
                new Decorrelation(new Domain(join.left(), outer, symbols), correlations, symbols).detach(join.right());
        return new Join(join.kind(), join.left(), right.relation(), concat(right.conditions(), join.conditions()));
    }

    private boolean reads(Scalar scalar, Set<Symbol> columns) {
        return !Collections.disjoint(correlations.of(scalar), columns);
    }

    private OuterRows outerRows(Relation input) {
        return new OuterRows(input, correlations, symbols);
    }

    static boolean hasSubquery(Scalar scalar) {
        return Scalars.contains(scalar, Scalar.Subquery.class::isInstance);
    }
}
